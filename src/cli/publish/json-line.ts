import { parseExactJson } from "../../values/exact-json.js";
import { limitName, type Limits } from "../../values/limits.js";
import type { Line } from "./lines.js";

export type JsonLine = { text: string; input: unknown } | { fault: string };

const decoder = new TextDecoder("utf-8", { fatal: true });

/** Undefined for a blank line. */
export function parseJsonLine({ bytes }: Line, { requestBytes }: Limits): JsonLine | undefined {
  if (!bytes) {
    return { fault: `it is over ${requestBytes} bytes (${limitName("requestBytes")})` };
  }
  let text = "";
  try {
    text = decoder.decode(bytes).trim();
    return text === "" ? undefined : { text, input: parseExactJson(text) };
  } catch (error) {
    if (!(error instanceof SyntaxError)) return { fault: "not UTF-8 text" };
    return { fault: `not JSON: ${likelyCause(text) ?? error.message}` };
  }
}

function likelyCause(text: string): string | undefined {
  if (/\}\r+\{/.test(text)) return "its lines end in CR alone; save the file with LF or CRLF";
  if (!/^(?:[[{]+|[\]}]+,?|[{"].*,)$/.test(text)) return undefined;
  return "each line must be one whole object, with no list around them and no comma after";
}
