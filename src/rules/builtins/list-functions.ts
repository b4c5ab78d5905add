import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import { aggregateOf, meteredComparison } from "../aggregate.js";
import { asBool, asList } from "../expect.js";
import { keyOf } from "../membership.js";
import type { Meter } from "../meter.js";

/** `apply` is the lambda, or else gives the item itself. It pays for each item that it is given. */
type ListFunction = (list: readonly Value[], apply: (item: Value) => Value, meter: Meter) => Value;

const aggregating =
  (name: "sum" | "min" | "max") =>
  (type: Type): ListFunction => {
    const aggregate = aggregateOf(name, type);
    return (list, apply, meter) => aggregate(list.map(apply), meter);
  };

export const LIST_FUNCTIONS = {
  count: () => (list, apply) => list.filter((item) => asBool(apply(item))).length,
  any: () => (list, apply) => list.some((item) => asBool(apply(item))),
  all: () => (list, apply) => list.every((item) => asBool(apply(item))),
  filter: () => (list, apply) => list.filter((item) => asBool(apply(item))),
  find: () => (list, apply) => list.find((item) => asBool(apply(item))) ?? null,
  map: () => (list, apply, meter) => meter.made(list.map(apply)),
  distinct: () => (list, apply, meter) => {
    const seen = new Set<Value>();
    return list.filter((item) => {
      const key = keyOf(meter.read(apply(item)));
      meter.spend(4);
      return !seen.has(key) && seen.add(key);
    });
  },
  sort: ({ kind }) => {
    const compare = meteredComparison(kind);
    return (list, apply, meter) =>
      list
        .map((item) => ({ item, key: apply(item) }))
        .sort((left, right) => {
          meter.spend(2);
          return compare(left.key, right.key, meter);
        })
        .map(({ item }) => item);
  },
  reverse: () => (list, apply) => list.map(apply).reverse(),
  flatten: () => (lists, apply, meter) => {
    const parts = lists.map((list) => asList(apply(list)));
    meter.spend(4 * parts.reduce((count, part) => count + part.length, 0));
    return meter.made(parts.flat());
  },
  sum: aggregating("sum"),
  min: aggregating("min"),
  max: aggregating("max"),
} satisfies Record<string, (type: Type) => ListFunction>;
