import type { Limits } from "../../values/limits.js";
import { type ArrayItem, splitItems } from "./json-array.js";
import { type JsonLine, parseJsonLine } from "./json-line.js";
import type { PublishEntry, IdSource } from "./entry.js";
import { splitLines } from "./lines.js";

const FIELDS = ["message", "payload", "id", "thread", "waitToken", "party"];

/** A text in quotes, or white space outside one. */
const TEXT_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;

/** The entries of a file of JSON Lines, in groups as they arrive. Blank lines are left out. */
export async function* readJsonLines(
  chunks: AsyncIterable<Buffer>,
  deriveId: IdSource,
  limits: Limits,
): AsyncGenerator<PublishEntry[]> {
  for await (const lines of splitLines(chunks, limits.requestBytes)) {
    yield lines.flatMap((line) => toEntries(line.number, parseJsonLine(line, limits), deriveId));
  }
}

/** The same of a JSON array. With a `message`, each item is only a payload. */
export async function* readJsonArray(
  chunks: AsyncIterable<Buffer>,
  { message, party }: { message?: string; party?: string },
  deriveId: IdSource,
  limits: Limits,
): AsyncGenerator<PublishEntry[]> {
  function read(item: ArrayItem): JsonLine | undefined {
    const parsed = "fault" in item ? item : parseJsonLine(item, limits);
    if (!parsed || "fault" in parsed) return parsed;
    // The id that is made from the text must not depend on how the array is laid out.
    const text = parsed.text.replace(TEXT_OR_SPACE, "$1");
    if (message === undefined) return { text, input: parsed.input };
    return {
      text: `${JSON.stringify({ party, message }).slice(0, -1)},"payload":${text}}`,
      input: { message, payload: parsed.input },
    };
  }

  for await (const items of splitItems(chunks, limits.requestBytes)) {
    yield items.flatMap((item) => toEntries(item.number, read(item), deriveId));
  }
}

function toEntries(line: number, parsed: JsonLine | undefined, deriveId: IdSource): PublishEntry[] {
  if (!parsed) return [];
  if ("fault" in parsed) return [{ line, fault: parsed.fault }];
  const { text, input } = parsed;
  const fault = faultOf(input);
  if (fault) return [{ line, fault }];

  const { id } = input as { id?: unknown };
  const hasDerivedId = id === undefined || id === null;
  const json = hasDerivedId ? `${text.slice(0, -1)},${deriveId(text)}}` : text;
  return [{ line, json, hasDerivedId }];
}

/** GraphQL refuses a whole request for one input of the wrong shape, so that is checked here. */
function faultOf(input: unknown): string | undefined {
  if (typeof input !== "object" || input === null || Array.isArray(input)) {
    return 'expected one object on each line or in each item, such as {"message": "…", "payload": {…}}';
  }
  const unknown = Object.keys(input).find((field) => !FIELDS.includes(field));
  if (unknown !== undefined) {
    const hint = "payload" in input ? "" : "; an array of payloads needs --message NAME";
    return `unknown field ${JSON.stringify(unknown.slice(0, 80))}: expected ${FIELDS.join(", ")}${hint}`;
  }
  const { message, payload, id, thread, waitToken, party } = input as Record<string, unknown>;
  if (typeof message !== "string") return "message: expected the name of a message";
  if (payload === undefined || payload === null) return "payload: expected the message's fields";
  if (!isOptionalText(id) && !Number.isSafeInteger(id)) return "id: expected text, in quotes";
  if (!isOptionalText(thread)) return "thread: expected text, in quotes";
  if (!isOptionalText(waitToken)) return "waitToken: expected text, in quotes";
  if (!isOptionalText(party)) return "party: expected text, in quotes";
  return undefined;
}

function isOptionalText(value: unknown): boolean {
  return value === undefined || value === null || typeof value === "string";
}
