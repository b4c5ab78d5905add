import { limitName, type Limits } from "../../values/limits.js";
import type { Entry, IdSource } from "./entry.js";
import { type Line, splitLines } from "./lines.js";

const FIELDS = ["message", "payload", "id", "thread", "waitToken"];
const decoder = new TextDecoder("utf-8", { fatal: true });

/** The entries of a file of JSON Lines, in groups as they arrive. Blank lines are left out. */
export async function* readJsonLines(
  chunks: AsyncIterable<Buffer>,
  deriveId: IdSource,
  { requestBytes }: Limits,
): AsyncGenerator<Entry[]> {
  const tooLong = `the line is over ${requestBytes} bytes (${limitName("requestBytes")})`;

  function toEntries({ number: line, bytes }: Line): Entry[] {
    if (!bytes) return [{ line, fault: tooLong }];
    let text: string;
    let input: unknown;
    try {
      text = decoder.decode(bytes).trim();
      if (text === "") return [];
      input = JSON.parse(text);
    } catch (error) {
      const fault = error instanceof SyntaxError ? `not JSON: ${error.message}` : "not UTF-8 text";
      return [{ line, fault }];
    }
    const fault = faultOf(input);
    if (fault) return [{ line, fault }];

    // The text goes out as it was written: JSON.stringify would turn 1e999 into null.
    const { id } = input as { id?: unknown };
    const hasDerivedId = id === undefined || id === null;
    const json = hasDerivedId ? `${text.slice(0, -1)},"id":"${deriveId(text)}"}` : text;
    return [{ line, json, hasDerivedId }];
  }

  for await (const lines of splitLines(chunks, requestBytes)) yield lines.flatMap(toEntries);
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
  const { message, payload, id, thread, waitToken } = input as Record<string, unknown>;
  if (typeof message !== "string") return "message: expected the name of a message";
  if (payload === undefined || payload === null) return "payload: expected the message's fields";
  // A larger number would be rounded, and could then pass for a repeat of another message.
  if (!isOptionalText(id) && !Number.isSafeInteger(id)) return "id: expected text, in quotes";
  if (!isOptionalText(thread)) return "thread: expected text, in quotes";
  if (!isOptionalText(waitToken)) return "waitToken: expected text, in quotes";
  return undefined;
}

function isOptionalText(value: unknown): boolean {
  return value === undefined || value === null || typeof value === "string";
}
