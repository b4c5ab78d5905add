import type { PastTask } from "../commands.js";
import type { CaseEvent } from "../events.js";
import type { Counted, RewindPlan } from "../outcome.js";
import type { DispatchRow } from "../rows.js";
import type { RewindTarget } from "./rewind-target.js";

/** What a rewind that has just been applied has done, and will do. */
export function describeRewind(
  target: RewindTarget,
  again: readonly PastTask[],
  events: readonly CaseEvent[],
  messages: readonly DispatchRow[],
): Omit<RewindPlan, "isStale"> {
  const { t, workflow } = target.cursor;
  const undos = [...t.state.tables.frames.values()].filter((frame) => frame.kind === "undo");
  const undone = undos.filter(
    (undo) =>
      undo.workflowId === workflow.id && undo.version === t.version && undo.status !== "pending",
  );
  // A step's follow-ups, and its runs before an earlier rewind, are one run of it.
  const runs = new Map(again.map((task) => [JSON.stringify([task.step, task.keys]), task]));
  return {
    step: target.position.id,
    cancels: counted(
      events.flatMap(({ kind, data }) => (kind === "TASK_CHANGED" ? data.step : [])),
    ),
    undoes: counted(undone.sort((a, b) => b.order - a.order).map(({ step }) => step)),
    repeats: counted([...runs.values()].map(({ step }) => step)),
    offersAgain: counted(messages.map(({ message }) => message!)),
    warnings: [
      ...new Set(again.flatMap((task) => warningFor(target, task))),
      ...undoneEarlier(target),
    ],
    taskIds: again.map(({ id }) => id),
  };
}

function counted(names: readonly string[]): Counted[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([name, count]) => ({ name, count }));
}

function warningFor({ cursor }: RewindTarget, { step, hasBegun }: PastTask): string[] {
  const node = cursor.plan.steps.get(step)!.at;
  if (node.node !== "do") return [];
  const { action } = node;
  if (action.kind === "send") {
    return [`\`${step}\` would send to ${action.channel} again. What it sent is not taken back.`];
  }
  const skill = action.kind === "task" && cursor.release.linked.get("skill", action.skill);
  if (!skill || !skill.unrepeatable || !hasBegun) return [];
  const undo = node.undo ? "" : ", and has no undo";
  return [`\`${step}\` would run ${skill.name} again, which is unrepeatable${undo}.`];
}

function undoneEarlier({ passed, position }: RewindTarget): string[] {
  if (!passed.some((node) => node.node === "effect" && node.kind === "compensate")) return [];
  return [
    `A \`compensate\` may have undone steps before \`${position.id}\`. They do not run again.`,
  ];
}
