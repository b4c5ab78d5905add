import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import type { Link, SendResult } from "../../connectors/connector.js";
import type { OpenLink } from "../../connectors/links.js";
import { messageOf, NotSent } from "../../connectors/not-sent.js";
import { cleanText } from "../../values/text.js";

/** How long a request that has timed out is left open, in case its receipt still comes. */
const LATE_MS = 120_000;

export interface CallOutcome {
  readonly result: SendResult;
  /** If time ran out: what the call comes to after all. */
  readonly late?: Promise<CallOutcome>;
}

const retryAfterMs = z.number().optional().catch(undefined);

/** Users' connectors are not type-checked. */
const Result = z.discriminatedUnion("state", [
  z.object({
    state: z.literal("SENT"),
    receipt: z.union([z.string().trim().min(1), z.int().transform(String)]),
  }),
  z.object({ state: z.literal("UNKNOWN"), error: z.string(), retryAfterMs }),
  z.object({
    state: z.literal("FAILED"),
    error: z.string(),
    retryable: z.boolean().optional(),
    needsPerson: z.boolean().optional(),
    retryAfterMs,
  }),
]);

/** Runs one call of a connector within its time. It never rejects, and its text holds no secret. */
export async function callConnector(
  open: OpenLink,
  controller: AbortController,
  timeoutSeconds: number,
  call: (link: Link) => Promise<unknown>,
): Promise<CallOutcome> {
  const finished = outcomeOf(open, call);
  let timer: NodeJS.Timeout | undefined;
  const cutShort = new Promise<string>((resolve) => {
    timer = setTimeout(
      resolve,
      timeoutSeconds * 1000,
      `there was no answer in ${timeoutSeconds} s`,
    );
    controller.signal.addEventListener("abort", () =>
      resolve("its worker stopped while sending it"),
    );
  });
  const first = await Promise.race([finished, cutShort]);
  clearTimeout(timer);
  open.expire();
  if (typeof first !== "string") return first;
  setTimeout(() => controller.abort(), LATE_MS).unref();
  // A call that was still waiting for its token fails at once, having sent nothing.
  const result = { state: "UNKNOWN", error: first } as const;
  return Promise.race([finished, nextTurn<CallOutcome>({ result, late: finished })]);
}

async function outcomeOf(
  open: OpenLink,
  call: (link: Link) => Promise<unknown>,
): Promise<CallOutcome> {
  const clean = (text: string) => cleanText(open.redact(text), 500);
  try {
    const result = Result.safeParse(await call(open.link)).data ?? {
      state: "UNKNOWN",
      error: "the connector gave neither a receipt nor an error",
    };
    return result.state === "SENT"
      ? { result: { ...result, receipt: clean(result.receipt) } }
      : { result: { ...result, error: clean(result.error) } };
  } catch (thrown) {
    const error = clean(messageOf(thrown));
    if (!(thrown instanceof NotSent) || open.mayHaveActed()) {
      return { result: { state: "UNKNOWN", error } };
    }
    const { retry, retryAfterMs } = thrown;
    const result = { state: "FAILED", error, retryable: retry !== "never", retryAfterMs } as const;
    return { result: retry === "once mended" ? { ...result, needsPerson: true } : result };
  }
}
