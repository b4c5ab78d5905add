import type { Action, Post, Publish } from "../../ir/scenario.js";
import { addressCase, addressMessage, type PostInput } from "../../kernel/messages/address.js";
import { inForm } from "../../kernel/messages/message-id.js";
import type { DispatchRow } from "../../kernel/rows.js";
import type { Fields, Value } from "../../values/value.js";
import type { SimulatedCase } from "../simulated-case.js";
import type { Stage } from "./stage.js";
import { tokenOf } from "./subjects.js";

export function publish(stage: Stage, action: Publish): void {
  const { simulation, release } = stage;
  const input = {
    message: action.message,
    id: stage.optional(action.id) ?? stage.freshName("message"),
    payload: stage.evaluate(action.payload),
    thread: stage.optional(action.thread),
  };
  const { address, command } = addressMessage(release, input, simulation.clock.now);
  if (!command.by) stage.choose(simulation.caseAt(address));
  const waitToken = action.for && tokenOf(stage, action.for);
  const sent = simulation.send({ address, command: { ...command, waitToken } });
  stage.dispatch = () =>
    sent.duplicate ? sent.dispatch : recordOf(stage, command.messageId, sent.case);
}

export function post(stage: Stage, { channel, input }: Post): void {
  const given = stage.evaluate<Fields>(input) as Partial<PostInput>;
  const id = given.id ?? stage.freshName("post");
  const sender = given.sender || "sender";
  const thread = given.thread || "thread";
  const { case: subject } = stage.simulation.post({ ...given, channel, id, sender, thread });
  stage.choose(subject);
  stage.dispatch = () => ledTo(stage, subject, id);
}

/** A post from which nothing was published has a decision of its own. */
function ledTo(stage: Stage, from: SimulatedCase, id: string): DispatchRow | undefined {
  const record = from.dispatchOf(id)!;
  const messageId = record.detail.ledTo;
  if (messageId === undefined) return record;
  const holder = [...stage.simulation.cases.values()].find((it) => it.dispatchOf(messageId));
  return holder && recordOf(stage, messageId, holder);
}

/** A message that was kept for a value has its record in the case that took it. */
function recordOf({ simulation }: Stage, messageId: string, holder: SimulatedCase) {
  const record = holder.dispatchOf(messageId);
  if (record?.kind !== null) return record;
  const cases = [...simulation.cases.values()];
  return cases.map((it) => it.dispatchOf(inForm(messageId, "taken"))).find(Boolean);
}

export function use(stage: Stage, { caseType, key }: Extract<Action, { kind: "use" }>): void {
  const parts = key.map((part) => stage.evaluate<string>(part));
  stage.choose(stage.simulation.caseAt(addressCase(stage.release, caseType, parts)));
}

export function load(stage: Stage, { table, rows }: Extract<Action, { kind: "load" }>): void {
  const { tables, clock } = stage.simulation;
  tables.load(stage.release.linked, table, stage.evaluate<Value[]>(rows), clock.now);
}
