import { inspect } from "node:util";
import type { AttemptEnd } from "../kernel/commands.js";
import { cleanText } from "../values/text.js";

export type Failure = Extract<AttemptEnd, { state: "FAILED" }>;

const ERROR_LENGTH = 2000;
const CODE_LENGTH = 200;

/** A failure that an executor finds itself, in the form in which handlers throw theirs. */
export class AttemptError extends Error {
  override readonly name = "AttemptError";

  constructor(
    readonly code: string,
    message: string,
    readonly retryable: boolean,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** Whatever was thrown, as a failure that can be stored. Never throws. */
export function failureOf(thrown: unknown): Failure {
  const code = property(thrown, "code");
  const retryAfterMs = property(thrown, "retryAfterMs");
  return {
    state: "FAILED",
    error: cleanText(describe(thrown), ERROR_LENGTH),
    retryable: property(thrown, "retryable") !== false,
    ...((typeof code === "string" || typeof code === "number") && {
      code: cleanText(String(code), CODE_LENGTH),
    }),
    ...(typeof retryAfterMs === "number" && Number.isFinite(retryAfterMs) && { retryAfterMs }),
  };
}

function describe(thrown: unknown): string {
  const message = typeof thrown === "string" ? thrown : property(thrown, "message");
  if (typeof message === "string" && message.trim() !== "") {
    // "fetch failed" says nothing without its cause.
    const cause = property(property(thrown, "cause"), "message");
    return typeof cause === "string" && !message.includes(cause) ? `${message}: ${cause}` : message;
  }
  try {
    const shown = inspect(thrown, { customInspect: false, depth: 1, breakLength: Infinity });
    // An error's later lines are its stack.
    return `the handler threw ${shown.split("\n", 1)[0]}`;
  } catch {
    return "the handler threw a value that cannot be read";
  }
}

/** A getter or a proxy may throw in its turn. */
function property(thrown: unknown, name: string): unknown {
  try {
    return (thrown as Record<string, unknown> | null | undefined)?.[name];
  } catch {
    return undefined;
  }
}
