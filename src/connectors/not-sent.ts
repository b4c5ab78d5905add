/** A failure that proves that no byte of the command left. */
export class NotSent extends Error {
  override readonly name = "NotSent";

  constructor(
    message: string,
    /** "later": by itself. "once mended": after a person has acted, so they are told at once. */
    readonly retry: "never" | "later" | "once mended",
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** Node reports a host whose addresses all failed as an error with a code and no message. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.message || ((error as NodeJS.ErrnoException).code ?? error.name);
}
