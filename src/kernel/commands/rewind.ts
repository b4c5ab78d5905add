import { ERASED } from "../../values/erased.js";
import { own } from "../../values/fields.js";
import { Refusal } from "../../values/refusal.js";
import type { Rewind } from "../commands.js";
import { countKept } from "../messages/kept-share.js";
import { copyId } from "../messages/message-id.js";
import { aheadOf, certainAt } from "../migrate/needs.js";
import type { RewindPlan } from "../outcome.js";
import { noteLoop } from "../paths/blocks.js";
import { cursorAt, lookUp, runOf, sourceOf, stepOfValue } from "../paths/cursor.js";
import type { DispatchRow } from "../rows.js";
import { patched } from "../state/patched.js";
import { payloadType } from "../transition/definition-types.js";
import { problemOf } from "../transition/problem-of.js";
import type { Transition } from "../transition/transition.js";
import { dropFan, stopPath } from "../workflow/cancel.js";
import { makeUndoDue } from "../workflow/undo.js";
import { describeRewind } from "./rewind-plan.js";
import { findTarget, type RewindTarget } from "./rewind-target.js";

/** A message that is offered again stays at least this long, since the undos come first. */
const LEAST_KEEP_MS = 7 * 86_400_000;

/** Takes a path back to a step that it has reached. A dry run does the same, and then takes it back. */
export function rewind(t: Transition, command: Rewind): RewindPlan {
  const { workflowId, toStep, history, reason } = command;
  const workflow = t.state.tables.workflows.get(workflowId);
  if (!workflow) throw new Refusal("CONFLICT", "The workflow instance has already ended");
  if (workflow.progress.ending) {
    throw new Refusal(
      "CONFLICT",
      `The workflow instance is already ending as ${workflow.progress.ending}`,
    );
  }
  const target = findTarget(runOf(t, workflowId), toStep);
  requireRewindable(target);
  const isStale = t.instanceVersion(workflow.processId) > history.version;
  const again = history.tasks.filter(({ step, keys }) => target.includes(step, keys));

  // The plan must name all that is cancelled.
  t.branchesToDrop = Infinity;
  const mark = t.mark();
  const audit = { workflow: workflow.workflow, step: target.position.id, reason };
  t.emit("WORKFLOW_REWOUND", sourceOf(target.cursor), audit);
  goBack(target, reason);
  const offered = history.messages.filter((taken) => offerAgain(t, taken));
  const plan = { ...describeRewind(target, again, t.eventsSince(mark), offered), isStale };
  if (command.dryRun || isStale) t.rollBack(mark);
  return plan;
}

function requireRewindable({ cursor, position, passed }: RewindTarget): void {
  const { t, workflow, path, plan } = cursor;
  if (path.status === "compensating") {
    throw new Refusal("CONFLICT", "It is waiting for undos; rewind it when those have ended");
  }
  const { times } = t.state.tables.processes.get(workflow.processId)!.progress;
  for (const node of passed) {
    if (node.node !== "effect" || node.kind !== "handoff") continue;
    if (!own(times, `${workflow.workflow}.${node.outcome}`)) continue;
    const why = `It has handed off ${node.outcome} since \`${position.id}\`, which made that step final`;
    throw new Refusal("CONFLICT", why);
  }
  // A migration supplies only the values that are read after where the path then stood.
  const certain = certainAt(plan, position);
  const lacked = [...aheadOf(plan, position).reads].find(
    (name) => certain.has(name) && lookUp(t, path, name) === undefined,
  );
  if (lacked !== undefined) {
    const why = `It was migrated past \`${lacked}\`, whose value it would need from \`${position.id}\` on`;
    throw new Refusal("CONFLICT", why);
  }
}

function goBack(target: RewindTarget, reason: string): void {
  const { cursor, position } = target;
  const { t, path, plan } = cursor;
  stopPath(cursor, path, reason);
  for (const child of t.state.children(path.id)) {
    if (child.kind === "fan" && target.includes(child.step, child.keys))
      dropFan(cursor, child, reason);
    if (child.kind === "undo" && target.includes(child.step, child.keys)) makeUndoDue(t, child);
  }
  const stands = ([name]: [string, unknown]) => {
    const step = stepOfValue(plan, name);
    return !step || !(target.precedes(step) || position.loops.includes(step.id));
  };
  const values = Object.fromEntries(Object.entries(path.values).filter(stands));
  const back = { at: position.id, status: "compensating", open: undefined, values } as const;
  t.put("frames", patched(cursorAt(t, path.id).path, { ...back, redoId: t.newId() }));
  for (const loop of position.loops) noteLoop(cursor, loop, "RUNNING");
  t.agenda.add({ do: "unwind", id: path.workflowId });
}

/** The message's own record has ended, and never changes, so a copy of it is kept. Says whether it is. */
function offerAgain(t: Transition, taken: DispatchRow): boolean {
  const { current } = t.releases;
  const definition = current.linked.find("message", taken.message!);
  if (!definition) return false;
  const wasErased = JSON.stringify(taken.payload).includes(ERASED);
  if (wasErased && problemOf(current, payloadType(definition), taken.payload, t.now)) return false;
  const { thread, waitToken, decisions, keptFor } = taken.detail;
  const id = t.newId();
  const { release } = decisions[0]!;
  const detail = {
    decisions: [
      { kind: "ATTACH", detail: "it is on offer again after a rewind", release, at: t.now },
    ],
    keptUntil: t.now + Math.max(definition.keepMs, LEAST_KEEP_MS),
    thread,
    waitToken,
    keptFor,
    copyOf: taken.id,
  } as const;
  const { message, payload } = taken;
  const copy = {
    id,
    version: t.version,
    live: true,
    message,
    payload,
    kind: "ATTACH",
    detail,
  } as const;
  t.put("dispatches", countKept(t, { ...copy, messageId: copyId(taken.messageId, id) }));
  return true;
}
