import { withoutGiven } from "../../kernel/commands/given.js";
import type { CaseEvent } from "../../kernel/events.js";
import { msToInstant } from "../../values/instant.js";
import { cleanText } from "../../values/text.js";
import type { Fields } from "../../values/value.js";
import type { SimulatedCase } from "../simulated-case.js";
import type { Stage } from "./stage.js";

const MOST_EVENTS = 100;
const LONGEST_EVENT = 300;

export function nameOfCase({ address }: SimulatedCase): string {
  return `${address.type}(${address.key.map((part) => JSON.stringify(part)).join(", ")})`;
}

/** The latest events of the case in focus, and then what waits there for the scenario to act. */
export function describeHistory({ focus, stubs }: Stage): string {
  if (!focus?.exists) return "";
  const events = focus.events.filter(({ kind }) => kind !== "CASE_ADVANCED");
  const lines =
    events.length > MOST_EVENTS ? [`(${events.length - MOST_EVENTS} before these)`] : [];
  let time;
  for (const event of events.slice(-MOST_EVENTS)) {
    if (event.at !== time) lines.push(msToInstant((time = event.at)));
    lines.push(`  ${cleanText(describeEvent(focus, event), LONGEST_EVENT)}`);
  }
  const planned = [...focus.state.tables.tasks.values()].filter((it) => it.state === "PLANNED");
  const notes = new Set([
    ...planned.map(
      ({ skill }) => `A task of ${skill} is open: stub the skill, or finish the task.`,
    ),
    ...stubs.refusals
      .filter(({ subject }) => subject === focus)
      .map(({ task, why }) => `The result of the stub of ${task.skill} was refused: ${why}`),
  ]);
  const history = lines.map((line) => `  ${line}`);
  return ["", `History of ${nameOfCase(focus)}:`, ...history, ...notes].join("\n");
}

function describeEvent(subject: SimulatedCase, event: CaseEvent): string {
  const { step, ...data }: Fields = withoutGiven(event.data);
  const task = step === undefined ? undefined : subject.rows.tasks.get(event.taskId!);
  const keys = task?.detail.branch?.map((key) => `[${JSON.stringify(key)}]`).join("") ?? "";
  const words = Object.entries(data)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => {
      const isWord = typeof value === "string" && /^\w+$/.test(value);
      return `${name}=${isWord ? value : JSON.stringify(value)}`;
    });
  if (task) words.unshift(`${task.detail.workflow}.${task.step}${keys}`);
  if (event.kind === "REVIEW_DECIDED") words.push(`by ${event.actor}`);
  return [event.kind, ...words].join(" ");
}
