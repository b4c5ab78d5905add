import type { Process } from "../../ir/definition.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { equalApartFromErased } from "../../values/erased.js";
import { remember } from "../../values/per-type.js";
import { Refusal } from "../../values/refusal.js";
import type { Fields } from "../../values/value.js";
import type { Command, Publish } from "../commands.js";
import { nearMissesOf } from "../explain/near-misses.js";
import { isFoundBy, StaleFinding, VALUE_CASE, valueAt } from "../messages/by-index.js";
import { isPartnersId, sentId } from "../messages/message-id.js";
import { countKept } from "../messages/kept-share.js";
import { announce, firstAnswer, recordDecision, type NewDecision } from "../messages/record.js";
import type { Answer } from "../outcome.js";
import { tryRule } from "../process/fire.js";
import { scopesOfSender } from "../messages/senders-case.js";
import { startProcess } from "../process/instance.js";
import { runRules } from "../process/rules.js";
import type { DispatchRow, Id, TaskRow } from "../rows.js";
import { raiseAlert } from "../transition/alerts.js";
import { requireRoomForMessage, whyNotAttachable } from "../transition/full-case.js";
import { standingIn } from "../transition/index-values.js";
import { liveProcess } from "../transition/instances.js";
import { payloadAs } from "../transition/payloads.js";
import { taskSource } from "../transition/source.js";
import type { Transition } from "../transition/transition.js";
import { payloadType } from "../transition/definition-types.js";
import { beginForParty } from "./begin-for-party.js";
import { makeRoomToKeep, queueKeptForRules } from "./kept.js";
import { deliver, isFor, offerToRules, tasksMatching } from "./match.js";
import { acceptAtValue } from "./value-case.js";

/** Records a message once, with what became of it. */
export function publish(t: Transition, command: Publish & Command): Answer {
  const { number, linked } = t.releases.current;
  const message = linked.find("message", command.message);
  const isAtValue = t.state.case.type === VALUE_CASE;
  if (message?.caseType !== (isAtValue ? valueAt(t.state.case) : t.state.case).type) {
    throw new Refusal("BAD_USER_INPUT", `message: ${command.message} has been removed`, [
      "message",
    ]);
  }
  // A deploy may have come between the decoding of the message and its turn.
  const isCurrent = command.release === number;
  const payload = isCurrent
    ? command.payload
    : linked.decodeStored(payloadType(message), command.payload, t.now);
  const { messageId, thread, waitToken, model, by } = command;
  const dispatch: DispatchRow = {
    id: t.newId(),
    version: t.version,
    live: false,
    messageId,
    message: message.name,
    payload: payload as Fields,
    kind: null,
    detail: {
      decisions: [],
      keptUntil: t.now + message.keepMs,
      thread,
      waitToken,
      model,
      index: by?.index,
    },
  };
  if (t.context.earlier) return repeat(t, t.context.earlier, dispatch);
  if (isAtValue)
    return { dispatch: acceptAtValue(t, command, message, dispatch), duplicate: false };
  if (by && !isFoundBy(t.releases.current, standingIn(t), by)) throw new StaleFinding();

  if (message.keepMs > 0) makeRoomToKeep(t, dispatch);
  const bytesBefore = t.state.bytes;
  const withinBefore = scopesOfSender(t, dispatch, command);
  const conclude = announce(t, dispatch);
  const tasks = tasksMatching(t, dispatch);
  const isAmbiguous = tasks.length > 1 && !message.broadcast;
  const isOwn = !isPartnersId(messageId);
  const problem = isAmbiguous ? undefined : whyNotAttachable(t, tasks, dispatch, isOwn);
  if (problem) throw new Refusal("LIMIT_EXCEEDED", `The message was not taken: ${problem}`);
  const decide = () => (isAmbiguous ? refuseAmbiguous : offer)(t, dispatch, tasks);
  const { scopeFacts } = command;
  const decision = scopeFacts && t.version === 1 ? beginForParty(t, scopeFacts, decide) : decide();
  const isKept = tasks.length === 0 && message.keepMs > 0;
  conclude(decision, isKept);
  requireRoomForMessage(t, bytesBefore, isOwn);
  // The message may have given the case away, or have begun it.
  const within = withinBefore && { ...scopesOfSender(t, dispatch, command), ...withinBefore };
  const kept = within
    ? { ...dispatch, detail: { ...dispatch.detail, keptFor: { within } } }
    : dispatch;
  const counted = isKept ? countKept(t, kept) : dispatch;
  return { dispatch: recordDecision(t, counted, decision, isKept), duplicate: false };
}

function repeat(t: Transition, earlier: DispatchRow, again: DispatchRow): Answer {
  const isSame = [earlier, ...(earlier.detail.namesakes ?? [])].some(
    (known) =>
      known.message === again.message &&
      equalApartFromErased(known.detail.thread ?? null, again.detail.thread ?? null) &&
      known.detail.waitToken === again.detail.waitToken &&
      equalApartFromErased(
        payloadAs(t, t.releases.current, { ...earlier, ...known }),
        again.payload,
      ),
  );
  if (isSame) return { dispatch: firstAnswer(earlier), duplicate: true };
  const id = JSON.stringify(sentId(again.messageId).id);
  const holder = again.detail.index === undefined ? "case" : `\`${again.detail.index}\``;
  throw new Refusal(
    "CONFLICT",
    `id: this ${holder} already has a message ${id}, with other content`,
    ["id"],
  );
}

function refuseAmbiguous(
  t: Transition,
  dispatch: DispatchRow,
  tasks: readonly TaskRow[],
): NewDecision {
  const steps = [...new Set(tasks.map((task) => `${task.detail.workflow}.${task.step}`))];
  const detail = `it matches ${tasks.length} open steps (${steps.join(", ")})`;
  // A partner, who may be shown the alert, must not learn the id of somebody else's message.
  const isForPartners = t.releases.current.linked.find("role", tasks[0]!.role)?.scopes.length;
  const id = isForPartners ? "" : ` ${JSON.stringify(sentId(dispatch.messageId).id)}`;
  const why = `${dispatch.message}${id} was ignored: ${detail}`;
  raiseAlert(t, { ...taskSource(t, tasks[0]!), taskId: null }, why);
  return { kind: "IGNORE", reason: "AMBIGUOUS", detail };
}

function offer(t: Transition, dispatch: DispatchRow, tasks: readonly TaskRow[]): NewDecision {
  for (const task of tasks) deliver(t, task, dispatch);
  const taskIds = tasks.length > 0 ? tasks.map((task) => task.id) : undefined;

  const { linked } = t.releases.current;
  const beginning = remember(beginners, linked, beginnersIn, linked).get(dispatch.message!) ?? [];
  const running = beginning.filter(({ name }) => liveProcess(t, name));
  const processIds: Id[] = [];
  for (const process of t.state.tables.processes.values()) {
    if (offerToRules(t, process, dispatch)) processIds.push(process.id);
  }
  for (const process of beginning) {
    const id = running.includes(process) ? undefined : begin(t, process, dispatch);
    if (id !== undefined) processIds.push(id);
  }

  if (processIds.length > 0) return { kind: "ASSIGN", processIds, taskIds };
  if (taskIds) return { kind: "ATTACH", taskIds };
  const blocked = running.find((process) => wouldBegin(t, process, dispatch));
  if (!blocked) return { kind: "IGNORE", reason: "NO_MATCH", detail: nearMissesOf(t, dispatch) };
  return { kind: "IGNORE", reason: "ALREADY_RUNNING", detail: `${blocked.name} is live` };
}

const beginners = new WeakMap<LinkedProgram, Map<string, Process[]>>();

/** The processes that each message may begin. */
function beginnersIn(linked: LinkedProgram): Map<string, Process[]> {
  const byMessage = new Map<string, Process[]>();
  for (const process of linked.all("process")) {
    for (const { trigger } of process.rules) {
      if (trigger.on !== "begin") continue;
      const processes = byMessage.get(trigger.message) ?? [];
      if (!processes.includes(process)) byMessage.set(trigger.message, [...processes, process]);
    }
  }
  return byMessage;
}

/** Gives the new instance, unless no `begin` applies, in which case there is no trace of one. */
function begin(t: Transition, { name, rules }: Process, dispatch: DispatchRow): Id | undefined {
  const mark = t.mark();
  const isFirst = !t.state.case.ledger.begun.includes(name);
  const { id } = startProcess(t, "process", name);
  const begins = isFor("begin", dispatch);
  const occasion = { value: dispatch.payload, dispatch: dispatch.id };
  if (!rules.some((rule) => begins(rule.trigger) && tryRule(t, id, rule, occasion))) {
    t.rollBack(mark);
    return undefined;
  }
  runRules(t, id);
  if (isFirst) queueKeptForRules(t, id, rules);
  return id;
}

function wouldBegin(t: Transition, process: Process, dispatch: DispatchRow): boolean {
  const mark = t.mark();
  const { firings } = t;
  const would = begin(t, process, dispatch) !== undefined;
  t.rollBack(mark);
  t.firings = firings;
  return would;
}
