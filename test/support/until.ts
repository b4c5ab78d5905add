import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `probe` gives something truthy, and gives that. */
export async function until<T>(probe: () => T | Promise<T>, timeoutMs = 20_000): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline)
      throw new Error(`Still false after ${timeoutMs} ms: ${String(probe)}`);
    await sleep(20);
  }
}
