import type { Limits } from "../../values/limits.js";
import { parseJsonLine } from "./json-line.js";
import type { Entry, IdSource } from "./entry.js";
import { type Line, splitLines } from "./lines.js";

const FIELDS = ["message", "payload", "id", "thread", "waitToken", "party"];

/** The entries of a file of JSON Lines, in groups as they arrive. Blank lines are left out. */
export async function* readJsonLines(
  chunks: AsyncIterable<Buffer>,
  deriveId: IdSource,
  limits: Limits,
): AsyncGenerator<Entry[]> {
  function toEntries(read: Line): Entry[] {
    const line = read.number;
    const parsed = parseJsonLine(read, limits);
    if (!parsed) return [];
    if ("fault" in parsed) return [{ line, fault: parsed.fault }];
    const { text, input } = parsed;
    const fault = faultOf(input);
    if (fault) return [{ line, fault }];

    const { id, message, payload } = input as { id?: unknown; message: string; payload: unknown };
    const hasDerivedId = id === undefined || id === null;
    const json = hasDerivedId ? `${text.slice(0, -1)},${deriveId(text)}}` : text;
    return [{ line, message, payload, json, hasDerivedId }];
  }

  for await (const lines of splitLines(chunks, limits.requestBytes)) yield lines.flatMap(toEntries);
}

/** GraphQL refuses a whole request for one input of the wrong shape, so that is checked here. */
function faultOf(input: unknown): string | undefined {
  if (typeof input !== "object" || input === null || Array.isArray(input)) {
    return 'expected one object on each line, such as {"message": "…", "payload": {…}}';
  }
  const unknown = Object.keys(input).find((field) => !FIELDS.includes(field));
  if (unknown !== undefined) {
    return `unknown field ${JSON.stringify(unknown.slice(0, 80))}: expected ${FIELDS.join(", ")}`;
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
