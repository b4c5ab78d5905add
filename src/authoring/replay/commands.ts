import type { Command } from "../../kernel/commands.js";
import { storedId } from "../../kernel/messages/message-id.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import { dismissible } from "../../kernel/process/resume.js";
import type { Ledger, ProcessRow, TaskRow } from "../../kernel/rows.js";
import { reviewVersion } from "../../kernel/state/review-version.js";
import { resultTypeOf } from "../../kernel/tasks/result.js";
import { payloadType } from "../../kernel/transition/definition-types.js";
import { Refusal } from "../../values/refusal.js";
import type { Fields, Value } from "../../values/value.js";
import type { SimulatedCase } from "../simulated-case.js";
import { rewindOf } from "../simulated-rewind.js";
import type { Simulation } from "../simulation.js";
import type { Instances } from "./instances.js";
import type { Act, Input, MessageInput } from "./recording.js";

/* The command that does in a replay what was recorded. Undefined if it has nothing to act on. */

export interface World {
  readonly simulation: Simulation;
  readonly subject: SimulatedCase;
  readonly instances: Instances;
}

/** A worker of its own, so that one attempt can be lost alone. */
export const workerOf = (task: TaskRow) => `replay ${task.id}`;

export function messageCommand(
  { simulation: { releases, clock } }: World,
  input: Omit<MessageInput, "kind" | "release">,
  messageId: string,
): Command | undefined {
  const { linked, number } = releases.current;
  const { message, thread, waitToken, scopeFacts, party } = input;
  const definition = linked.find("message", message);
  if (!definition) return undefined;
  const type = payloadType(definition);
  try {
    const payload = linked.decodeStored(type, linked.conform(type, input.payload), clock.now);
    return {
      kind: "publish",
      messageId: storedId({ id: messageId, party }),
      release: number,
      message,
      payload: payload as Fields,
      thread,
      waitToken,
      scopeFacts,
    };
  } catch (error) {
    // These definitions would have refused it.
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export function inputCommand(world: World, input: Input): Command | undefined {
  const { simulation, subject, instances } = world;
  const { state } = subject;
  switch (input.kind) {
    case "wake":
      return { kind: "wake" };
    case "publish":
      return messageCommand(world, input, String(input.order));
    case "correctFacts": {
      const { kind, reason, appended = {} } = input;
      const lists = Object.entries(appended).map(([name, items]) => [
        name,
        ((state.case.facts[name] ?? []) as Value[]).concat(items),
      ]);
      const facts = { ...input.facts, ...Object.fromEntries(lists) };
      return { kind, reason, facts, expectedVersion: state.case.version };
    }
    case "redirectMessage": {
      const ids = [...subject.rows.dispatches.values()].map(({ messageId }) => messageId);
      const messageId = ids.find((id) => id.split("\u001f").at(-1) === String(input.message));
      return messageId ? { ...input, messageId } : undefined;
    }
    case "cancelWorkflow":
    case "rewind": {
      const workflowId = instances.idOf(input.workflow);
      if (workflowId === undefined) return undefined;
      if (input.kind === "cancelWorkflow") return { ...input, workflowId };
      const tryOut = (command: Command) => simulation.offer(subject, command);
      return rewindOf(subject, workflowId, input.toStep, tryOut, input.reason);
    }
    default: {
      const process = state.tables.processes
        .values()
        .find(({ id }) => instances.processes.get(id) === input.process);
      if (!process) return undefined;
      if (input.kind !== "dismissFailures") return { ...input, processId: process.id };
      return { ...input, processId: process.id, alertIds: alertsAbout(world, process, input.what) };
    }
  }
}

function alertsAbout({ simulation, subject }: World, process: ProcessRow, what: readonly string[]) {
  const definition = simulation.releases
    .get(process.release)
    .linked.find("process", process.process);
  const { state } = subject;
  const left = [...what];
  return state.indexes.holds.list(process.id).flatMap((id) => {
    const { cause, alertId } = state.frame("hold", id)!;
    const at = left.indexOf(dismissible(cause, definition)!);
    return at < 0 ? [] : left.splice(at, 1).map(() => alertId);
  });
}

export function actCommand(
  task: TaskRow,
  act: Act,
  release: LinkedRelease,
  { revised }: Ledger,
): Command | undefined {
  const { id: taskId, detail } = task;
  // Reassignments are not played, so whoever acted has the task.
  const claimant = { freeAt: task.version };
  const fitted = (result: Value) => {
    const type = resultTypeOf(release, task);
    return type && result !== null ? release.linked.conform(type, result) : result;
  };
  switch (act.kind) {
    case "start":
      return { kind: "claim", taskIds: [taskId], worker: workerOf(task), leaseMs: act.leaseMs! };
    case "endAttempt": {
      const { end } = act;
      const given = "result" in end ? { ...end, result: fitted(end.result as Value) } : end;
      const token = detail.executions?.at(-1)?.token;
      return token ? { kind: "endAttempt", taskId, token, end: given } : undefined;
    }
    case "lose":
      return { kind: "reap", workers: [workerOf(task)] };
    case "unserved":
      return { kind: "unserved", skills: [task.skill!] };
    case "decideReview": {
      const correction = act.decision === "CORRECT" ? fitted(act.result) : undefined;
      return {
        ...act,
        ...claimant,
        taskId,
        correction,
        expectedVersion: reviewVersion(task, revised),
      };
    }
    case "finishTask":
    case "skipStep":
      return { ...act, ...claimant, taskId, result: fitted(act.result) };
    case "settleDelivery":
      return { ...act, deliveryId: detail.deliveryId! };
    case "ended":
      return undefined;
    default:
      return { ...act, ...claimant, taskId };
  }
}
