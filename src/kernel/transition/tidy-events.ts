import { equal } from "../../values/equal.js";
import { isList, own } from "../../values/fields.js";
import type { Fields, Value } from "../../values/value.js";
import type { CaseEvent } from "../events.js";
import { IdMap } from "../state/id-map.js";

/** From this length on, a list that has only been added to is not recorded whole again. */
const LONG_LIST = 100;

/**
 * Leaves out what a later event of the same transition says better: that a task was PLANNED, when
 * it is RUNNING by the end; and facts that the same writer went on to change, so that a list which
 * grows in a loop is recorded once.
 */
export function tidyEvents(events: readonly CaseEvent[], factsBefore: Fields): CaseEvent[] {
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
  const kept = tidy.filter((event) => event !== undefined);
  return kept.some(writesLongList) ? abridgeLists(kept, factsBefore) : kept;
}

/** Otherwise the audit of a list that each branch adds to would grow with the square of its length. */
function abridgeLists(events: readonly CaseEvent[], factsBefore: Fields): CaseEvent[] {
  const latest = new Map<string, Value>();
  return events.map((event) => {
    if (event.kind !== "FACTS_CHANGED") return event;
    const whole: [string, Value][] = [];
    const appended: [string, Value][] = [];
    for (const [name, value] of Object.entries(event.data.facts)) {
      const items = itemsAppended(
        latest.has(name) ? latest.get(name) : own(factsBefore, name),
        value,
      );
      (items ? appended : whole).push([name, items ?? value]);
      latest.set(name, value);
    }
    if (appended.length === 0) return event;
    const data = {
      ...event.data,
      facts: Object.fromEntries(whole),
      appended: Object.fromEntries(appended),
    };
    return { ...event, data };
  });
}

function writesLongList({ kind, data }: CaseEvent): boolean {
  return kind === "FACTS_CHANGED" && Object.values(data.facts).some(isLongList);
}

function isLongList(value: Value): value is readonly Value[] {
  return isList(value) && value.length >= LONG_LIST;
}

function itemsAppended(before: Value | undefined, after: Value): Value | undefined {
  if (before === undefined || !isLongList(before) || !isList(after)) return undefined;
  const hasGrown = after.length > before.length;
  const isPrefix = hasGrown && before.every((item, index) => equal(item, after[index]!));
  return isPrefix ? after.slice(before.length) : undefined;
}

export function haveOneWriter(
  a: CaseEvent<"FACTS_CHANGED">,
  b: CaseEvent<"FACTS_CHANGED">,
): boolean {
  const isOnePlace = a.processId === b.processId && a.workflowId === b.workflowId;
  return isOnePlace && a.data.rule === b.data.rule && a.actor === b.actor;
}
