import { cleanText } from "../values/text.js";
import type { HttpAnswer, HttpHead, Link, SendResult, TokenSource } from "./connector.js";
import { NotSent } from "./not-sent.js";

export function sent(receipt: string): SendResult {
  return { state: "SENT", receipt };
}

export function refused(error: string): SendResult {
  return { state: "FAILED", error };
}

export function throttled(error: string, retryAfterMs?: number): SendResult {
  return { state: "FAILED", error, retryable: true, retryAfterMs };
}

/** The provider did not take the credentials, which a person can replace. */
export function unauthorised(error: string): SendResult {
  return { state: "FAILED", error, retryable: true, needsPerson: true };
}

export function unknown(error: string): SendResult {
  return { state: "UNKNOWN", error };
}

/**
 * For an answer that holds no receipt. Only a 4xx, a 503 that says when to come back, or a redirect
 * that asks for the request to be made elsewhere, says that it was not acted on. `detail` is the
 * provider's own explanation.
 */
export function byStatus(answer: HttpAnswer, detail?: string): SendResult {
  const { status } = answer;
  const error = describe(answer, detail);
  const retryAfterMs = retryAfter(answer);
  if (status === 401) return unauthorised(error);
  if (status === 429 || (status === 503 && retryAfterMs !== undefined)) {
    return throttled(error, retryAfterMs);
  }
  const isRefusal = status >= 300 && status < 500 && status !== 303 && status !== 408;
  if (isRefusal) return refused(error);
  return retryAfterMs ? { state: "UNKNOWN", error, retryAfterMs } : unknown(error);
}

export function describe({ status }: HttpHead, detail?: string): string {
  const note = status < 300 ? " with no receipt" : "";
  return `HTTP ${status}${note}${detail ? `: ${detail}` : ""}`;
}

/** The header gives seconds or a date. */
export function retryAfter({ headers }: HttpHead): number | undefined {
  const header = String(headers["retry-after"]);
  if (/^\d+(\.\d+)?$/.test(header)) return Number(header) * 1000;
  // `Date.parse` would make a date of almost any text with a digit in it.
  const at = /\d\d:\d\d:\d\d/.test(header) ? Date.parse(header) : NaN;
  return Number.isNaN(at) ? undefined : Math.max(0, at - Date.now());
}

/** A token endpoint's answer with no token in it. The command waits, since it has not left. */
export function noGrant(answer: HttpAnswer, detail: string | undefined): NotSent {
  const passing = answer.status === 429 || answer.status >= 500;
  const why = `no access token was granted: ${cleanText(detail ?? `HTTP ${answer.status}`)}`;
  return new NotSent(why, passing ? "later" : "once mended", retryAfter(answer));
}

/** A call that is refused for its token did nothing, so it is made once more with a new one. */
export async function withToken<Answer>(
  link: Link,
  source: TokenSource,
  call: (token: string) => Promise<Answer>,
  isStale: (answer: Answer) => boolean,
): Promise<Answer> {
  const token = await link.token(source);
  const answer = await call(token);
  return isStale(answer) ? call(await link.token(source, token)) : answer;
}
