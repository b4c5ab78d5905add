import type { Fields } from "../values/value.js";
import type { CaseEvent } from "./events.js";
import type { Id } from "./rows.js";

/**
 * Leaves out what a later event of the same transition says better: that a task was PLANNED, when
 * it is RUNNING by the end; and facts that the same writer went on to change, so that a list which
 * grows in a loop is recorded once.
 */
export function tidyEvents(events: readonly CaseEvent[]): CaseEvent[] {
  const tidy: (CaseEvent | undefined)[] = [...events];
  const planned = new Map<Id | null, number>();
  let lastFacts = -1;
  events.forEach((event, index) => {
    if (event.kind === "TASK_CHANGED") {
      const earlier = planned.get(event.taskId);
      if (event.data.state === "PLANNED") planned.set(event.taskId, index);
      else if (earlier !== undefined && event.data.state === "RUNNING") tidy[earlier] = undefined;
    } else if (event.kind === "FACTS_CHANGED") {
      const earlier = tidy[lastFacts];
      if (earlier && haveOneWriter(earlier, event)) {
        const facts = { ...(earlier.data.facts as Fields), ...(event.data.facts as Fields) };
        tidy[lastFacts] = undefined;
        tidy[index] = { ...event, data: { ...event.data, facts } };
      }
      lastFacts = index;
    }
  });
  return tidy.filter((event) => event !== undefined);
}

function haveOneWriter(a: CaseEvent, b: CaseEvent): boolean {
  return (
    a.processId === b.processId && a.workflowId === b.workflowId && a.data.rule === b.data.rule
  );
}
