import { InvalidArgumentError } from "commander";

const UNITS_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** A duration as the language writes it, in milliseconds. */
export function parseAge(text: string): number {
  const [, amount, unit] = /^(\d{1,7})(ms|s|m|h|d)$/.exec(text) ?? [];
  if (unit) return Number(amount) * UNITS_MS[unit as keyof typeof UNITS_MS];
  throw new InvalidArgumentError(
    "An age is a whole number of d, h, m (minutes), s or ms, as in 90d.",
  );
}
