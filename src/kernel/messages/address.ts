import type { CaseType, Program } from "../../ir/definition.js";
import { limitName } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { suggest } from "../../values/suggest.js";
import { isStorable, normalText } from "../../values/text.js";
import type { Field } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";
import type { Command, Post, PostFiles, Publish } from "../commands.js";
import type { Relay } from "../frames.js";
import { VALUE_CASE, valueCaseOf } from "./by-index.js";
import { isReservedId, scopedId, storedId } from "./message-id.js";
import type { LinkedRelease } from "../outcome.js";
import type { CaseAddress, Within } from "../rows.js";
import { payloadType } from "../transition/definition-types.js";
import { textOfValue } from "../transition/index-values.js";

/** The type of the built-in case that holds the posts of one thread of a channel. */
export const ROUTER_CASE = "$channel";

/** The type of the built-in case that holds a schedule's ticks. Its key is the schedule's name. */
export const SCHEDULE_CASE = "$schedule";

export function scheduleAddress(name: string): CaseAddress {
  return { type: SCHEDULE_CASE, key: [name] };
}

/** One for each schedule that any of these programs has. */
export function scheduleAddresses(...programs: (Program | undefined)[]): CaseAddress[] {
  const schedules = programs.flatMap(
    (program) => program?.definitions.filter(({ kind }) => kind === "schedule") ?? [],
  );
  return [...new Set(schedules.map(({ name }) => name))].map(scheduleAddress);
}

export const BUILT_IN_CASES: readonly string[] = [ROUTER_CASE, VALUE_CASE, SCHEDULE_CASE];

export function isBuiltInCase(type: string): boolean {
  return BUILT_IN_CASES.includes(type);
}

/** The thread that has the record of a channel's webhooks which did not become posts or messages. */
export const EVENTS_THREAD = "$events";

export interface MessageInput {
  readonly message: string;
  readonly id: string;
  readonly formerId?: string | null | undefined;
  /** The partner whose id it is. */
  readonly party?: string | undefined;
  readonly scopeFacts?: Fields | undefined;
  readonly within?: Within | undefined;
  readonly payload: unknown;
  readonly thread?: string | null | undefined;
  readonly waitToken?: string | null | undefined;
}

/** Decodes a message and finds its case, or that of its value if it has no key. Throws a `Refusal`. */
export function addressMessage(
  release: LinkedRelease,
  input: MessageInput,
  now: number,
  decoder: "decode" | "decodeStored" = "decode",
): { address: CaseAddress; command: Publish } {
  const { linked } = release;
  const message =
    linked.find("message", input.message) ?? unknown(release, "message", input.message);
  const payload = linked[decoder](payloadType(message), input.payload, now) as Fields;
  const { name: type, key } = linked.get("case", message.caseType);
  const textOf = (field: string) => keyText(release, field, payload[field]!);
  const { by: index, every } = message;
  const by =
    index === undefined ? undefined : { index, value: textOf(index), every, within: input.within };
  const address = by ? valueCaseOf(type, by) : { type, key: key.map(textOf) };
  const scope = by && address.key;
  const command: Publish = {
    kind: "publish",
    message: message.name,
    messageId: messageIdOf(release, input, scope),
    formerId: input.formerId
      ? messageIdOf(release, { ...input, id: input.formerId }, scope)
      : undefined,
    payload,
    release: release.number,
    thread: optionalLabel(release, "thread", input.thread),
    waitToken: optionalLabel(release, "waitToken", input.waitToken),
    scopeFacts: by ? undefined : input.scopeFacts,
    by,
  };
  return { address, command };
}

function messageIdOf(
  release: LinkedRelease,
  input: MessageInput,
  scope: readonly string[] | undefined,
): string {
  const id = label(release, "id", input.id);
  if (isReservedId(id)) {
    throw new Refusal("BAD_USER_INPUT", "id: must not begin with the control character U+001F", [
      "id",
    ]);
  }
  const sent = { id, party: optionalLabel(release, "party", input.party) };
  return scope ? scopedId("sent", scope, sent) : storedId(sent);
}

/** A relay may come from an older release, whose message had other optional fields. */
export function addressRelay(
  release: LinkedRelease,
  relay: Relay,
  now: number,
): { address: CaseAddress; command: Publish & Command } {
  const { message, messageId: id, thread, chain, model, trace } = relay;
  const known = release.linked.find("message", message);
  const payload = known && release.linked.conform(payloadType(known), relay.payload);
  const input = { message, id, payload, thread };
  const { address, command } = addressMessage(release, input, now, "decodeStored");
  return { address, command: { chain, model, trace, ...command } };
}

export interface PostInput extends PostFiles {
  readonly channel: string;
  readonly id: string;
  readonly sender: string;
  readonly thread: string;
  readonly text?: string | null | undefined;
  readonly photos?: readonly string[] | null | undefined;
  readonly album?: string | null | undefined;
  readonly subject?: string | null | undefined;
  readonly fetching?: Post["fetching"];
}

const TEXT = { kind: "Text" } as const;
const TEXTS = { kind: "list", item: TEXT } as const;

export function addressPost(
  release: LinkedRelease,
  input: PostInput,
): { address: CaseAddress; command: Post } {
  const { linked } = release;
  const channel =
    linked.find("channel", input.channel) ?? unknown(release, "channel", input.channel);
  const address = {
    type: ROUTER_CASE,
    key: [channel.name, label(release, "thread", input.thread)],
  };
  const command: Post = {
    kind: "post",
    messageId: label(release, "id", input.id),
    sender: label(release, "sender", input.sender),
    text: linked.decode(TEXT, input.text ?? "", 0) as string,
    photos: input.photos ?? [],
    subject: input.subject ? (linked.decode(TEXT, input.subject, 0) as string) : undefined,
    files: input.files,
    fileNames: input.fileNames && (linked.decode(TEXTS, input.fileNames, 0) as string[]),
    lostFiles: input.lostFiles,
    album: optionalLabel(release, "album", input.album || undefined),
    fetching: input.fetching,
  };
  return { address, command };
}

/** A post's thread, as a program sees it. Two providers may use one id, so it names the channel. */
export function channelThread(channel: string, thread: string): string {
  return `${channel}:${thread}`;
}

/** The built-in case of such a thread. Undefined if it names no channel. */
export function threadAddress(thread: string): CaseAddress | undefined {
  const end = thread.indexOf(":");
  if (end < 0) return undefined;
  return { type: ROUTER_CASE, key: [thread.slice(0, end), thread.slice(end + 1)] };
}

/** The provider's own id, where `to` is a thread of that channel. */
export function providerThread(channel: string, to: string): string {
  const prefix = channelThread(channel, "");
  return to.startsWith(prefix) ? to.slice(prefix.length) : to;
}

/** A key as a caller writes it, in the form in which it is stored. Throws a `Refusal`. */
export function addressCase(
  release: LinkedRelease,
  type: string,
  key: readonly string[],
): CaseAddress {
  if (isBuiltInCase(type)) return { type, key: key.map((part) => label(release, "key", part)) };
  const caseType = release.linked.find("case", type) ?? unknown(release, "case", type, "type");
  if (key.length !== caseType.key.length) {
    const message = `key: that of ${type} is ${caseType.key.join(", ")}, and ${key.length} given`;
    throw new Refusal("BAD_USER_INPUT", message, ["key"]);
  }
  try {
    const facts = keyFacts(release, caseType, key);
    const parts = caseType.key.map((field) => keyText(release, field, facts[field]!));
    return { type: caseType.name, key: parts };
  } catch (error) {
    throw error instanceof Refusal
      ? new Refusal(error.code, `key: ${error.message}`, ["key"])
      : error;
  }
}

export function keyFacts(
  { linked }: LinkedRelease,
  caseType: CaseType,
  key: readonly string[],
): Fields {
  const decode = ({ type }: Field, text: string) => {
    const isBare =
      type.kind === "Int"
        ? /^-?\d+$/.test(text)
        : type.kind === "Bool" && /^(true|false)$/.test(text);
    return linked.decode(
      type,
      isBare ? (type.kind === "Int" ? Number(text) : text === "true") : text,
      0,
    );
  };
  const fieldOf = (name: string) => caseType.fields.find((field) => field.name === name)!;
  return Object.fromEntries(
    caseType.key.map((name, at) => [name, decode(fieldOf(name), key[at]!)]),
  );
}

function keyText(release: LinkedRelease, field: string, value: Value): string {
  return label(release, field, textOfValue(value));
}

function optionalLabel(release: LinkedRelease, field: string, text: string | null | undefined) {
  return text === null || text === undefined ? undefined : label(release, field, text);
}

/** Text that goes into an index. */
function label({ linked: { limits } }: LinkedRelease, field: string, given: unknown): string {
  const refuse = (why: string) => new Refusal("BAD_USER_INPUT", `${field}: ${why}`, [field]);
  if (typeof given !== "string") throw refuse("expected text");
  const text = normalText(given);
  if (text === "") throw refuse("must not be empty");
  if (!isStorable(text)) throw refuse("holds a NUL or half of a surrogate pair");
  if (text.length * 3 <= limits.keyBytes || Buffer.byteLength(text) <= limits.keyBytes) return text;
  const limit = `${limits.keyBytes} bytes (${limitName("keyBytes")})`;
  throw new Refusal("LIMIT_EXCEEDED", `${field}: is longer than ${limit}`, [field]);
}

function unknown(
  release: LinkedRelease,
  kind: "message" | "channel" | "case",
  name: string,
  field: string = kind,
): never {
  const shown = String(name).slice(0, 100);
  const near = suggest(
    shown,
    release.linked.all(kind).map((definition) => definition.name),
  );
  const hint = near ? `; did you mean ${near}?` : "";
  const message = `${field}: there is no ${kind} ${JSON.stringify(shown)}${hint}`;
  throw new Refusal("BAD_USER_INPUT", message, [field]);
}
