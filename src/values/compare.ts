import { compareDecimals } from "./decimal.js";
import { durationToMs } from "./duration.js";
import { instantToMs } from "./instant.js";
import type { Type } from "./type.js";
import type { Value } from "./value.js";

/** Negative if `left` comes first. Both are canonical values of one scalar type. */
export type Comparison = (left: Value, right: Value) => number;

export function comparisonOf(kind: Type["kind"]): Comparison {
  switch (kind) {
    case "Decimal":
      return (left, right) => compareDecimals(left as string, right as string);
    case "Instant":
      return (left, right) => instantToMs(left as string) - instantToMs(right as string);
    case "Duration":
      return (left, right) => durationToMs(left as string) - durationToMs(right as string);
    default:
      return (left, right) => (left === right ? 0 : left! < right! ? -1 : 1);
  }
}
