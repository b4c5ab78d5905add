import { type Given, givenIn } from "../../kernel/commands/given.js";
import type { CaseEvent } from "../../kernel/events.js";
import { sentId } from "../../kernel/messages/message-id.js";
import { TOO_MANY_HOPS } from "../../kernel/messages/relay.js";
import type { Releases } from "../../kernel/outcome.js";
import type { DispatchRow, Time, Within } from "../../kernel/rows.js";
import { Instances } from "./instances.js";
import { TaskRecorder } from "./record-tasks.js";
import type { Input, InputBody, Recording, TableRead, Unrecorded } from "./recording.js";
import { addTo, type CaseHistory, summaryOf } from "./summary.js";

const RELAY_ID = /^[0-9a-f]{32}$/;

export function releasesIn({ events, dispatches }: CaseHistory): number[] {
  const numbers = new Set(dispatches.flatMap(({ detail }) => detail.decisions[0]?.release ?? []));
  for (const { kind, data } of events) {
    if (kind === "PROCESS_STARTED") numbers.add(data.release);
    if (kind === "PROCESS_MIGRATED") numbers.add(data.to);
  }
  return [...numbers].sort((one, other) => one - other);
}

/** Works out from a case's audit what it was given. `releases` must have all of `releasesIn`. */
export function recordCase(
  history: CaseHistory,
  releases: Pick<Releases, "get">,
  until: Time,
): Recording | Unrecorded {
  const { row, events } = history;
  const { type, key } = row;
  if (events.some(({ kind }) => kind === "CASE_ERASED"))
    return { type, key, why: "some of its history has been erased" };
  if (events[0]?.version !== 1) return { type, key, why: "the start of its history is not stored" };

  const instances = new Instances();
  const tasks = new TaskRecorder(history, releases);
  const messages = new Messages(history.dispatches);
  const inputs: Input[] = [];
  const reads: TableRead[] = [];
  for (let first = 0, end = 0; first < events.length; first = end) {
    while (events[end]?.version === events[first]!.version) end++;
    const transition = events.slice(first, end);
    const count = inputs.length;
    transition.forEach((event, offset) => {
      const { kind, data, at, actor } = event;
      const order = first + offset;
      const given = givenIn(event);
      instances.note(event);
      if (given && "taskId" in given) tasks.noteGiven(given, event, order);
      tasks.note(event, order, end - 1);
      if (kind === "TABLE_READ" && !isSameRead(reads.at(-1), event))
        reads.push({ at, order: first, table: data.table, version: data.version });
      const body =
        (given && inputOf(given, transition.slice(offset), instances, messages)) ??
        (kind === "MESSAGE_DISPATCHED" && messages.inputOf(event, order, transition));
      if (body) inputs.push({ at, order, actor: actor ?? undefined, ...body });
    });
    // Timers fire with any transition, and on a server that is later than they are due.
    if (inputs.length === count)
      inputs.push({ at: events[first]!.at, order: first - 0.25, kind: "wake" });
  }
  return {
    type,
    key,
    until: Math.max(until, row.ledger.at),
    releases: releasesIn(history),
    inputs,
    tasks: tasks.finish(instances, inputs),
    reads,
    summary: summaryOf(history),
  };
}

function isSameRead(read: TableRead | undefined, { at, data }: CaseEvent<"TABLE_READ">): boolean {
  return read?.at === at && read.table === data.table && read.version === data.version;
}

/** `events` are those of the command. Undefined for one that changes nothing that is compared. */
function inputOf(
  given: Given,
  events: readonly CaseEvent[],
  { processes, workflows }: Instances,
  messages: Messages,
): InputBody | undefined {
  const { reason } = given;
  switch (given.kind) {
    case "correctFacts": {
      const { facts, appended } = (events[0] as CaseEvent<"FACTS_CHANGED">).data;
      return { kind: given.kind, reason, facts, appended };
    }
    case "redirectMessage":
      return { kind: given.kind, reason, to: given.to, message: messages.orderOf(given.messageId) };
    case "cancelWorkflow":
    case "rewind": {
      const { workflowId, ...command } = given;
      return { ...command, workflow: workflows.get(workflowId)! };
    }
    case "dismissFailures": {
      const what = events.flatMap((it) => (it.kind === "FAILURE_DISMISSED" ? it.data.what : []));
      return { kind: given.kind, reason, process: processes.get(given.processId)!, what };
    }
    default: {
      if (!("processId" in given)) return undefined;
      const { processId, ...command } = given;
      return { ...command, process: processes.get(processId)! };
    }
  }
}

/** A kept message has an event each time that it is offered. The first is its arrival. */
class Messages {
  readonly #unseen = new Map<string, DispatchRow[]>();
  readonly #orders = new Map<string, number>();

  constructor(dispatches: readonly DispatchRow[]) {
    for (const dispatch of dispatches) {
      const { id, party } = sentId(dispatch.messageId);
      const { copyOf, decisions } = dispatch.detail;
      if (copyOf === undefined) addTo(this.#unseen, `${decisions[0]?.at} ${party} ${id}`, dispatch);
    }
  }

  orderOf(messageId: string): number {
    return this.#orders.get(messageId) ?? -1;
  }

  inputOf(
    { at, actor, data: { messageId, party } }: CaseEvent<"MESSAGE_DISPATCHED">,
    order: number,
    transition: readonly CaseEvent[],
  ): InputBody | undefined {
    const dispatch = this.#unseen.get(`${at} ${party} ${messageId}`)?.shift();
    if (!dispatch?.message) return undefined;
    const { thread, waitToken, decisions, keptFor } = dispatch.detail;
    const { release, reached, kind } = decisions[0]!;
    // It was sent on to this case, which was no longer one that it was for.
    if (reached === 0 && kind === "IGNORE") return undefined;
    this.#orders.set(dispatch.messageId, order);
    // Only `begins` sets a fact between a case's first message and the start of its process.
    const next = order === 0 ? transition[1] : undefined;
    const isLastHop = transition.some(
      (it) => it.kind === "ALERT_RAISED" && it.data.text.includes(TOO_MANY_HOPS),
    );
    return {
      kind: "publish",
      message: dispatch.message,
      payload: dispatch.payload,
      release,
      // By index, a caller with several parties may reach a case of another than the one in the id.
      party: partyIn(keptFor?.within) ?? party,
      thread,
      waitToken,
      scopeFacts: next?.kind === "FACTS_CHANGED" ? next.data.facts : undefined,
      relayed: (actor === null && RELAY_ID.test(messageId)) || undefined,
      isLastHop: isLastHop || undefined,
    };
  }
}

function partyIn(within: Within = {}): string | undefined {
  const [party] = Object.values(within).flat();
  return typeof party === "string" || typeof party === "number" ? String(party) : undefined;
}
