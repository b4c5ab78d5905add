import { stepOfNote } from "../../ir/step-names.js";
import { Refusal } from "../../values/refusal.js";
import type { Type } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";
import type { Frame, Hold } from "../frames.js";
import { valueTypes } from "../migrate/names.js";
import type { LinkedRelease, Releases, TableName, Tables } from "../outcome.js";
import { planOf } from "../paths/plan.js";
import type { CaseRow, DeliveryRow, Id, TaskRow, Time, WorkflowRow } from "../rows.js";
import { resultTypeOf } from "../tasks/result.js";
import { factsType, inputType, payloadType } from "../transition/definition-types.js";
import { problemOf } from "../transition/problem-of.js";

export interface Erased<Row> {
  readonly before: Row;
  readonly after: Row;
}

export type ErasedRow = { [Name in TableName]: { table: Name } & Erased<Tables[Name]> }[TableName];

/** What the values of a case that is being erased are checked against. */
export interface LiveCase {
  readonly releases: Releases;
  readonly workflows: ReadonlyMap<Id, Pick<WorkflowRow, "release" | "workflow">>;
  readonly now: Time;
}

/** Each of these throws CONFLICT if the case could not go on as it would have. */
export function checkErasedFacts(live: LiveCase, row: Erased<CaseRow>): void {
  const release = live.releases.current;
  const caseType = release.linked.find("case", row.before.type);
  if (!caseType) return;
  const advice = "Give the fact another value with `correctFacts` first";
  const facts = partOf(row, (it) => it.facts);
  requireValid(live, release, [factsType(caseType)], facts, "the facts", advice);
}

export function checkErasedRow(live: LiveCase, row: ErasedRow): void {
  if (row.table === "tasks") checkTask(live, row);
  else if (!row.before.live) return;
  else if (row.table === "frames") checkFrame(live, row);
  else if (row.table === "deliveries") checkDelivery(live, row);
  else if (row.table === "dispatches") checkMessage(live, row, "kept");
}

const WHEN_ENDED = "Erase it when that has ended, or cancel that first";

/** A path goes on reading the result of a task that has ended. */
function checkTask(live: LiveCase, task: Erased<TaskRow>): void {
  const { before } = task;
  if (!live.workflows.has(before.workflowId)) return;
  const release = live.releases.get(before.release);
  const step = `${before.detail.workflow}.${before.step}`;
  const resultType = resultTypeOf(release, before);
  const result = partOf(task, (it) => it.result);
  requireValid(live, release, [resultType], result, `the result of ${step}`, WHEN_ENDED);
  if (!before.live) return;
  const key = partOf(task, (it) => it.detail.idempotencyKey);
  requireSame(key, `the idempotency key of ${step}`);
  const isSkill = before.skill !== null && before.kind !== "REVIEW";
  const type = isSkill ? inputType(release.linked.get("skill", before.skill)) : resultType;
  const input = partOf(task, (it) => it.input);
  requireValid(live, release, [type], input, `the input of ${step}`, WHEN_ENDED);
}

function checkDelivery(live: LiveCase, delivery: Erased<DeliveryRow>): void {
  const release = live.releases.current;
  const channel = release.linked.find("channel", delivery.before.channel);
  const subject = `a delivery to ${delivery.before.channel} that is not settled`;
  const advice = "Erase it when that has been sent, or settle it with `reconcileDelivery` first";
  const address = partOf(delivery, (it) => it.detail.to);
  const key = partOf(delivery, (it) => it.detail.idempotencyKey);
  requireSame(address, `the address of ${subject}`, advice);
  requireSame(key, `the idempotency key of ${subject}`, advice);
  const payload = partOf(delivery, (it) => it.payload);
  requireValid(live, release, [channel && inputType(channel)], payload, subject, advice);
}

function checkMessage(
  live: LiveCase,
  row: Erased<{ readonly message: string | null; readonly payload: Fields }>,
  state: string,
): void {
  const release = live.releases.current;
  const message = release.linked.find("message", row.before.message ?? "");
  if (!message) return;
  const payload = partOf(row, (it) => it.payload);
  const subject = `a ${message.name} that is ${state}`;
  const advice = "Erase it when that message has been taken or has expired";
  requireValid(live, release, [payloadType(message)], payload, subject, advice);
}

function checkFrame(live: LiveCase, frame: Erased<Frame>): void {
  const { before, after } = frame;
  if (before.kind === "relay") {
    const relay = frame as Erased<typeof before>;
    const id = partOf(relay, (it) => it.messageId);
    requireSame(id, "the id of a message that is on its way", "Try again in a moment");
    return checkMessage(live, relay, "on its way");
  }
  if (before.kind === "hold") return checkHold(live, frame as Erased<Hold>);
  if (before.kind !== "path" && before.kind !== "fan" && before.kind !== "undo") return;
  const workflow = live.workflows.get(before.workflowId)!;
  const release = live.releases.get(workflow.release);
  const types = valueTypes(planOf(release, workflow.workflow).workflow);
  const both = { before, after: after as typeof before };
  requireSame(partOf(both, branchKeysOf), `the key of a branch of ${workflow.workflow}`);
  const [old, values] = [namedValuesOf(both.before), namedValuesOf(both.after)];
  for (const name of Object.keys(old)) {
    const value = { before: old[name]!, after: values[name]! };
    const subject = `${workflow.workflow}.${name}`;
    const isActor = name === `${stepOfNote(name)}.actor`;
    if (isActor) requireSame(value, `${subject}, which \`by other than\` goes by`);
    else requireValid(live, release, types.get(name) ?? [], value, subject, WHEN_ENDED);
  }
  if (before.kind !== "fan") return;
  const node = planOf(release, workflow.workflow).steps.get(before.step)?.at;
  if (node?.node !== "fan" || node.over.kind !== "items") return;
  const items = partOf(both as Erased<typeof before>, (it) => it.items?.values ?? []);
  const subject = `the list of ${workflow.workflow}.${before.step}`;
  const type = { kind: "list", item: node.over.itemType } as const;
  requireValid(live, release, [type], items, subject, WHEN_ENDED);
}

/** Resuming starts a failed workflow again, with the input that its hold has kept. */
function checkHold(live: LiveCase, hold: Erased<Hold>): void {
  const { cause } = hold.before;
  if (cause.on !== "workflow") return;
  const release = live.releases.current;
  const workflow = release.linked.find("workflow", cause.workflow);
  const input = partOf(hold, (it) => (it.cause as typeof cause).input);
  const subject = `the input of ${cause.workflow}, which has failed,`;
  const advice = "Resume the process first, or dismiss the failure";
  requireValid(live, release, [workflow && inputType(workflow)], input, subject, advice);
}

type Scoped = Extract<Frame, { kind: "path" | "fan" | "undo" }>;

function branchKeysOf(frame: Scoped): string {
  const items = frame.kind === "fan" ? frame.items : undefined;
  return JSON.stringify([frame.keys, items?.keys, items?.left]);
}

function namedValuesOf(frame: Scoped): Fields {
  return frame.kind === "fan" ? { ...frame.arguments, ...frame.kept?.values } : frame.values;
}

function partOf<Row, Part>({ before, after }: Erased<Row>, read: (row: Row) => Part): Erased<Part> {
  return { before: read(before), after: read(after) };
}

function requireSame({ before, after }: Erased<unknown>, subject: string, advice = WHEN_ENDED) {
  if (before !== after) throw conflict(`change ${subject}`, advice);
}

/** A value has one of `types`. If it fits none already, as time has passed, nothing is made worse. */
function requireValid(
  { now }: LiveCase,
  release: LinkedRelease,
  types: readonly (Type | undefined)[],
  { before, after }: Erased<Value>,
  subject: string,
  advice: string,
): void {
  if (before === after) return;
  const type = types.find((it) => it && problemOf(release, it, before, now) === undefined);
  const problem = type && problemOf(release, type, after, now);
  if (problem) throw conflict(`make ${subject} invalid (${problem})`, advice);
}

export function conflict(effect: string, advice: string): Refusal {
  return new Refusal("CONFLICT", `Nothing was erased, since it would ${effect}. ${advice}`);
}
