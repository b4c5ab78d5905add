import { comparisonOf } from "../values/compare.js";
import { withoutNull } from "../values/declarations.js";
import type { Type } from "../values/type.js";
import type { Value } from "../values/value.js";
import { operationOf, zeroOf } from "./arithmetic.js";
import { asScalar } from "./expect.js";
import type { Meter } from "./meter.js";

export type Aggregate = (values: readonly Value[], meter: Meter) => Value;

/** For the functions and the hit policies of these names. Nulls are passed over. */
export function aggregateOf(name: "sum" | "min" | "max", type: Type): Aggregate {
  const { kind } = withoutNull(type);
  if (name === "sum") {
    const add = operationOf("+", kind, kind);
    return (values, meter) =>
      values.reduce<Value>(
        (sum, value) => (value === null ? sum : add(sum, value, meter)),
        zeroOf(kind),
      );
  }
  const compare = meteredComparison(kind);
  const sign = name === "min" ? -1 : 1;
  return (values, meter) =>
    values.reduce<Value>((best, value) => {
      if (value === null || best === null) return best ?? value;
      return sign * compare(value, best, meter) > 0 ? value : best;
    }, null);
}

export function meteredComparison(
  kind: Type["kind"],
): (left: Value, right: Value, meter: Meter) => number {
  const compare = comparisonOf(kind);
  const parsingSteps = kind === "Instant" || kind === "Duration" ? 15 : 0;
  return (left, right, meter) => {
    meter.spend(parsingSteps);
    return compare(meter.read(asScalar(kind, left)), asScalar(kind, right));
  };
}
