import type { CaseEvent } from "../events.js";
import { IdMap } from "../state/id-map.js";

/**
 * Leaves out what a later event of the same transition says better: that a task was PLANNED, when
 * it is RUNNING by the end; and facts that the same writer went on to change, so that a list which
 * grows in a loop is recorded once.
 */
export function tidyEvents(events: readonly CaseEvent[]): CaseEvent[] {
  const tidy: (CaseEvent | undefined)[] = events.slice();
  const planned = new IdMap<number>();
  let lastFacts = -1;
  events.forEach((event, index) => {
    if (event.kind === "TASK_CHANGED") {
      const earlier = planned.get(event.taskId!);
      if (event.data.state === "PLANNED") planned.set(event.taskId!, index);
      else if (earlier !== undefined && event.data.state === "RUNNING") tidy[earlier] = undefined;
    } else if (event.kind === "FACTS_CHANGED") {
      const earlier = lastFacts === -1 ? undefined : tidy[lastFacts];
      if (earlier?.kind === "FACTS_CHANGED" && haveOneWriter(earlier, event)) {
        const facts = { ...earlier.data.facts, ...event.data.facts };
        tidy[lastFacts] = undefined;
        tidy[index] = { ...event, data: { ...event.data, facts } };
      }
      lastFacts = index;
    }
  });
  return tidy.filter((event) => event !== undefined);
}

export function haveOneWriter(
  a: CaseEvent<"FACTS_CHANGED">,
  b: CaseEvent<"FACTS_CHANGED">,
): boolean {
  const isOnePlace = a.processId === b.processId && a.workflowId === b.workflowId;
  return isOnePlace && a.data.rule === b.data.rule && a.actor === b.actor;
}
