/** A small seeded generator, so that a failing seed names a whole program and its run. */
export function dice(seed) {
  let state = (Math.imul(seed, 2654435761) >>> 0) % 2147483646 || 1;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  const pick = (choices) => choices[below(choices.length)];
  /** Takes `[weight, choice]` pairs. */
  const weighted = (pairs) => pick(pairs.flatMap(([weight, choice]) => Array(weight).fill(choice)));
  return { below, pick, weighted, chance: (percent) => below(100) < percent };
}
