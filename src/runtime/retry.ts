import { setTimeout as sleep } from "node:timers/promises";
import { isTransient } from "../store/failures.js";
import { Refusal } from "../values/refusal.js";

/** Waits longer after each failure, up to a second or so, or until `signal` aborts. */
export async function backOff(failures: number, signal: AbortSignal): Promise<void> {
  const delay = Math.min(25 * 2 ** failures, 1000) * (1 + Math.random() / 4);
  await sleep(delay, undefined, { signal }).catch(() => {});
}

/** Tries `read` again for as long as the database is away. */
export async function retryWhileUnavailable<Result>(
  read: () => Result | Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  for (let failures = 0; ; failures++) {
    signal.throwIfAborted();
    try {
      return await read();
    } catch (error) {
      const isAway = error instanceof Refusal ? error.code === "UNAVAILABLE" : isTransient(error);
      if (!isAway) throw error;
    }
    await backOff(failures, signal);
  }
}
