import fc from "fast-check";
import type { Unchecked } from "./unchecked.js";

let made = 0;

/** Each is about 130 bytes, and unlike any other. */
export const items = (count: number) =>
  Array.from({ length: count }, () => ({ n: ++made, pad: `"]}é`.repeat(22) }));

const sheet = (count: number) => ({ title: `T${++made}`, lines: items(count), note: null });

const MAKERS: ((count: number) => Unchecked)[] = [
  items,
  sheet,
  (count) => [sheet(count), sheet(1), sheet(count)],
  (count) => [items(count), [], items(count)],
  (count) => ({ ["__proto__"]: items(count), bìa: sheet(count), a: 1 }),
  (count) => "long ".repeat(count * 30),
  () => null,
];

const change = fc.record({
  steps: fc.array(fc.nat(1000), { maxLength: 4 }),
  at: fc.nat(1000),
  removed: fc.nat(40),
  added: fc.nat(60),
  maker: fc.constantFrom(...MAKERS),
});

/** It follows `steps` as far as they lead through large members, and splices or replaces there. */
function changed(value: Unchecked, { steps: [step, ...steps], ...how }: Unchecked): Unchecked {
  const { at, removed, added, maker } = how;
  if (typeof value !== "object" || value === null) return maker(added);
  const isList = Array.isArray(value);
  const keys = Object.keys(value).filter((key) => !isList || !value[key]?.pad);
  if (step !== undefined && keys.length > 0) {
    const key = keys[step % keys.length];
    const inner = changed(value[key], { steps, ...how });
    return isList ? value.with(Number(key), inner) : { ...value, [key]: inner };
  }
  if (!isList) return at % 4 === 0 ? maker(added) : { ...value, [`f${at % 3}`]: maker(added) };
  const place = at % 3 === 0 ? value.length : at % (value.length + 1);
  if (keys.length > 0) return value.toSpliced(place, removed % 2, ...[maker(added)].slice(at % 2));
  return value.toSpliced(place, removed, ...items(added));
}

/** The versions of a value with large lists and records in each other. Each shares most with the last. */
export const versionsOfLargeValue = fc
  .tuple(fc.nat(4), fc.array(fc.array(change, { maxLength: 3 }), { maxLength: 14, size: "max" }))
  .map(([first, rounds]) => {
    const versions: Unchecked[] = [MAKERS[first](50)];
    for (const changes of rounds) versions.push(changes.reduce(changed, versions.at(-1)));
    return versions;
  });
