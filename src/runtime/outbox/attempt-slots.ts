import type { LoadedBinding } from "../../connectors/registry.js";

interface Slots {
  free: number;
  readonly waiting: (() => void)[];
}

/** A worker reads each version of a binding once, so its settings stand for it. */
const SLOTS = new WeakMap<object, Slots>();

/**
 * Keeps a binding within its connector's `atOnce`. A command that waits here has not begun, so it
 * cannot time out, nor become UNKNOWN if the worker dies.
 */
export async function inAttemptSlot<Result>(
  { connector, settings }: LoadedBinding,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!connector.atOnce) return work();
  const slots = SLOTS.get(settings as object) ?? { free: connector.atOnce(settings), waiting: [] };
  SLOTS.set(settings as object, slots);
  if (slots.free > 0) slots.free--;
  else await new Promise<void>((resolve) => slots.waiting.push(resolve));
  return work().finally(() => {
    const next = slots.waiting.shift();
    if (next) next();
    else slots.free++;
  });
}
