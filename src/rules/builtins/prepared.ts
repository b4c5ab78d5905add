import { createRequire } from "node:module";
import { lazy, remember } from "../../values/per-type.js";
import type { Meter } from "../meter.js";

// Loaded at first use, since most programs need none and `check` should start quickly.
const require = createRequire(import.meta.url);

/**
 * Remembers what is slow to make from a text, such as a pattern. Each evaluation pays once for
 * making it, whether or not another already has.
 */
export function preparing<Made extends object>(
  make: (text: string) => Made,
  stepsOf: (made: Made) => number,
): (text: string, meter: Meter) => Made {
  const recent = lazy(() => {
    const { LRUCache } = require("lru-cache") as typeof import("lru-cache");
    return new LRUCache<string, Made>({ max: 200 });
  });
  const paidFor = new WeakMap<Meter, Map<string, Made>>();
  return (text, meter) => {
    const own = remember(paidFor, meter, () => new Map<string, Made>(), meter);
    let made = own.get(text);
    if (!made) {
      made = remember<string, string, Made>(recent(), text, make, text);
      own.set(text, made);
      meter.spend(stepsOf(made));
    }
    return made;
  };
}
