import { Refusal } from "../values/refusal.js";
import type { Command } from "./commands.js";
import { endAttempt, reap } from "./commands/attempt.js";
import { addComment } from "./commands/comment.js";
import { moveDelivery } from "./commands/delivery.js";
import { noteGiven } from "./commands/given.js";
import { operate } from "./commands/operators.js";
import { abandonTask, assignTask, finishTask } from "./commands/people.js";
import { holdRepeats, repeatRiskOf } from "./commands/restore.js";
import { callTool } from "./commands/tool-call.js";
import { patched } from "./state/patched.js";
import { derive } from "./state/digest.js";
import { keyFacts } from "./messages/address.js";
import { post } from "./dispatch/album.js";
import { arrivalsSince, collect, noteArrivals } from "./dispatch/arrivals.js";
import { takeForwarded } from "./dispatch/forwarded.js";
import { forgetExpired } from "./dispatch/kept.js";
import { publish } from "./dispatch/publish.js";
import { addPhotos } from "./dispatch/submissions.js";
import { noteTaken, recheckAfterDeploy } from "./dispatch/value-case.js";
import { VALUE_CASE } from "./messages/by-index.js";
import { isForwardedId } from "./messages/message-id.js";
import { goesRound, NO_CHAIN } from "./transition/chain.js";
import { acknowledgeRelays } from "./messages/relay.js";
import { migrate } from "./migrate-command.js";
import type { Answer, Context, Outcome, Releases } from "./outcome.js";
import type { Ledger } from "./rows.js";
import { resumeTicker } from "./schedules/ticker.js";
import { settle } from "./settle.js";
import type { CaseState } from "./state/case-state.js";
import { STEP_KINDS } from "./steps/kinds.js";
import { decideReview } from "./steps/review.js";
import { alertUnserved, claim, heartbeat, leasedTask, leaseReady } from "./tasks/lease.js";
import { reviseForFacts } from "./tasks/review-task.js";
import { noteOverfull } from "./transition/full-case.js";
import { Transition } from "./transition/transition.js";

/** What a round of publishes brings about by itself, and so does not make its count start again. */
const FROM_WITHIN = new Set<Command["kind"]>([
  "wake",
  "relayed",
  "collect",
  "collected",
  "receipt",
  "beginDelivery",
  "endDelivery",
  "settleDelivery",
  "claim",
  "heartbeat",
  "callTool",
  "endAttempt",
]);

/**
 * One transition of one case. It depends on its arguments alone and does no I/O. It advances `state`
 * in place; if it throws, that state is spoilt and must be loaded again.
 */
export function decide(
  releases: Releases,
  state: CaseState,
  command: Command,
  context: Context,
): Outcome {
  const before = state.case;
  const t = new Transition(releases, state, context, STEP_KINDS);
  const repeatRisk = repeatRiskOf(t, command);
  if (before.version === 0) createCase(t);
  if (before.type === VALUE_CASE) recheckAfterDeploy(t);
  const { at, cascade, backlog } = before.ledger;
  const wasCutShort = cascade !== undefined && (state.dueAt ?? Infinity) <= at;
  if (wasCutShort) Object.assign(t, cascade);

  // Timers fire before any later command. Only a cancel may overtake work that has no end in sight.
  const isCancel = command.kind === "cancelProcess" || command.kind === "cancelWorkflow";
  let answer: Outcome["answer"] = "again";
  // After its limit has been raised, a full case must still be held when the operator's command comes.
  let isSettled = settle(t, !isCancel && command.kind !== "resumeProcess");
  // Open reviews are revised as a backlog ends, and no command may find them before that.
  const owesReviews = backlog !== undefined && state.indexes.reviews.first() !== undefined;
  // A timer may have put the case under a value, whose kept messages come before this one.
  const owesMessages = command.kind === "publish" && arrivalsSince(t, before).length > 0;
  if ((isSettled && !owesReviews && !owesMessages) || isCancel) {
    t.chain = (command.kind === "publish" && command.chain) || NO_CHAIN;
    t.firings = goesRound(t.chain) ? (cascade?.firings ?? 0) : 0;
    t.actor = command.actor ?? null;
    t.trace = command.trace;
    answer = applyOrRefuse(t, command);
    // The work that a cancel has overtaken is not that of whoever cancelled.
    if (!isSettled) t.actor = null;
    isSettled = settle(t);
    t.actor = null;
  }
  if (owesReviews ? t.agenda.isEmpty : state.case.facts !== before.facts) reviseForFacts(t, before);
  if (repeatRisk)
    holdRepeats(t, repeatRisk, command.kind === "restored" ? 0 : before.ledger.lastId);
  noteArrivals(t, arrivalsSince(t, before));
  noteOverfull(t);
  if (context.worker && !t.agenda.isDropping) leaseReady(t, context.worker);
  if (t.hasChanges) forgetExpired(t);

  const changes = t.close(cascadeAfter(t, command, isSettled, cascade));
  if (typeof answer === "object" && !(answer instanceof Refusal) && answer.task) {
    const { id } = answer.task;
    answer = { ...answer, task: changes?.tasks.find((task) => task.id === id) ?? answer.task };
  }
  return { changes, answer, started: t.started, ended: t.ended, blocks: t.blocks };
}

/**
 * The count of rule firings outlasts a transition that was cut short or whose publishes go round in
 * a circle, so that work which never settles is caught. A cause from outside starts it afresh.
 */
function cascadeAfter(
  t: Transition,
  { kind }: Command,
  isSettled: boolean,
  earlier: Ledger["cascade"],
): Ledger["cascade"] {
  if (!isSettled || goesRound(t.chain)) return { chain: t.chain, firings: t.firings };
  return earlier && goesRound(earlier.chain) && FROM_WITHIN.has(kind) ? earlier : undefined;
}

export function createCase(t: Transition): void {
  const release = t.releases.current;
  const { type, key } = t.state.case;
  const caseType = release.linked.find("case", type);
  const defaults = Object.fromEntries(
    caseType?.fields.map((it) => [it.name, it.default ?? null]) ?? [],
  );
  t.state.case = { ...t.state.case, id: t.newId() };
  const facts = caseType ? patched(defaults, keyFacts(release, caseType, key)) : defaults;
  t.note({ salt: derive(t.context.seed, "salt"), release: release.number }, facts);
}

/** A refusal that is thrown leaves nothing of its command. One that is returned keeps its record. */
function applyOrRefuse(t: Transition, command: Command): Answer | Refusal {
  const mark = t.mark();
  try {
    return apply(t, command);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    t.rollBack(mark);
    return error;
  }
}

function apply(t: Transition, command: Command): Answer | Refusal {
  switch (command.kind) {
    case "publish":
      return (isForwardedId(command.messageId) ? takeForwarded : publish)(t, command);
    case "collect":
      collect(t, command);
      return {};
    case "collected":
      t.note({ arriving: undefined });
      return {};
    case "receipt":
      noteTaken(t, command);
      return {};
    case "post":
      return post(t, command);
    case "endAttempt": {
      const task = leasedTask(t, command);
      return endAttempt(t, task, command.end, command) ?? { task };
    }
    case "callTool": {
      const toolInput = callTool(t, command, command.tool, command.input);
      return toolInput instanceof Refusal ? toolInput : { toolInput, task: leasedTask(t, command) };
    }
    case "heartbeat":
      return { task: heartbeat(t, command, command.leaseMs) };
    case "decideReview":
      return { task: decideReview(t, command) };
    case "finishTask":
      return { task: finishTask(t, command) };
    case "abandonTask":
      return { task: abandonTask(t, command.taskId, command.error) };
    case "assignTask":
      return { task: assignTask(t, command) };
    case "addComment":
      return { comment: addComment(t, command) };
    case "migrate":
      return noteGiven(t, command, () => ({ migration: migrate(t, command) }));
    case "claim":
      claim(t, command.taskIds, command.worker, command.leaseMs);
      return {};
    case "reap":
      reap(t, command.workers);
      return {};
    case "unserved":
      alertUnserved(t, command.skills);
      return {};
    case "fetched":
      addPhotos(t, command);
      return {};
    case "relayed":
      acknowledgeRelays(t, command.relays);
      resumeTicker(t);
      return {};
    case "beginDelivery":
    case "endDelivery":
    case "settleDelivery":
    case "stallDelivery":
    case "askAboutDelivery":
    case "reconcileDelivery":
      moveDelivery(t, command);
      return {};
    case "wake":
    case "restored":
      return {};
    default:
      return noteGiven(t, command, () => operate(t, command));
  }
}
