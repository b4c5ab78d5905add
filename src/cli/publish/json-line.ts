import { parseExactJson } from "../../values/exact-json.js";
import { limitName, type Limits } from "../../values/limits.js";
import type { Line } from "./lines.js";

export type JsonLine = { text: string; input: unknown } | { fault: string };

const decoder = new TextDecoder("utf-8", { fatal: true });

/** Undefined for a blank line. */
export function parseJsonLine({ bytes }: Line, { requestBytes }: Limits): JsonLine | undefined {
  if (!bytes) {
    return { fault: `the line is over ${requestBytes} bytes (${limitName("requestBytes")})` };
  }
  try {
    const text = decoder.decode(bytes).trim();
    return text === "" ? undefined : { text, input: parseExactJson(text) };
  } catch (error) {
    return {
      fault: error instanceof SyntaxError ? `not JSON: ${error.message}` : "not UTF-8 text",
    };
  }
}
