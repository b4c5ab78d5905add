import type { CaseEvent } from "../../kernel/events.js";
import type * as rows from "../../kernel/rows.js";
import { ALERT_STEP } from "../../kernel/transition/send-alert.js";
import type { Value } from "../../values/value.js";
import type { SimulatedCase } from "../simulated-case.js";
import type { Lists, Summary } from "./recording.js";

/** All that is stored of a case, oldest first. */
export interface CaseHistory {
  readonly row: rows.CaseRow;
  readonly events: readonly CaseEvent[];
  readonly processes: readonly rows.ProcessRow[];
  readonly tasks: readonly rows.TaskRow[];
  readonly dispatches: readonly rows.DispatchRow[];
  readonly deliveries: readonly rows.DeliveryRow[];
}

export function historyOf({ state, events, rows }: SimulatedCase): CaseHistory {
  return {
    row: state.case,
    events,
    processes: [...rows.processes.values()],
    tasks: [...rows.tasks.values()],
    dispatches: [...rows.dispatches.values()],
    deliveries: [...rows.deliveries.values()],
  };
}

export function summaryOf({ row, events, processes, tasks, deliveries }: CaseHistory): Summary {
  // An alert may tell of what is not played, such as a delivery that was in doubt for a while.
  const alerts = new Set(tasks.flatMap(({ id, step }) => (step === ALERT_STEP ? id : [])));
  return {
    facts: row.facts,
    processes: listsOf(processes.map(({ process, state }) => [process, state])),
    outcomes: listsOf(events.flatMap(outcomeIn)),
    sends: listsOf(
      deliveries
        .filter(({ taskId }) => !alerts.has(taskId))
        .map(({ channel, payload, detail }) => [channel, { payload, to: detail.to ?? null }]),
    ),
  };
}

function outcomeIn({ kind, data }: CaseEvent): [string, Value][] {
  switch (kind) {
    case "WORKFLOW_HANDED_OFF":
    case "WORKFLOW_COMPLETED":
      return [[data.workflow, { outcome: data.outcome, output: data.output }]];
    case "WORKFLOW_FAILED":
      return [[data.workflow, { outcome: "failed" }]];
    case "WORKFLOW_CANCELLED":
      return [[data.workflow, { outcome: "cancelled" }]];
    default:
      return [];
  }
}

export function listsOf(entries: readonly (readonly [string, Value])[]): Lists {
  const lists = new Map<string, Value[]>();
  for (const [name, value] of entries) addTo(lists, name, value);
  return Object.fromEntries(lists);
}

export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Tasks of one step stand for each other if this is the same. */
export function workOf({ kind, skill }: rows.TaskRow): string {
  return ["CODE", "AI", "HYBRID", "EXTERNAL"].includes(kind) ? `skill ${skill}` : kind;
}

export function isPassive({ kind }: rows.TaskRow): boolean {
  return kind === "WAIT" || kind === "SLEEP";
}
