import { retryAfter } from "./answers.js";
import type { HttpHead } from "./connector.js";

/** A download that was answered with something else. */
export class NoPhoto extends Error {
  override readonly name = "NoPhoto";

  constructor(
    message: string,
    /** Whether the provider is only busy or broken, and so is worth waiting for. */
    readonly isPassing: boolean,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }

  static from(answer: HttpHead, detail?: string): NoPhoto {
    const { status } = answer;
    const isPassing = status >= 500 || status === 408 || status === 429;
    const message = `HTTP ${status}${detail ? `: ${detail}` : ""}`;
    return new NoPhoto(message, isPassing, retryAfter(answer));
  }
}
