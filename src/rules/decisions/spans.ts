/**
 * A set of whole numbers as the edges of its runs, in order: `[0, 2, 5, 6]` is 0, 1 and 5.
 * Runs never touch.
 */
export type Spans = readonly number[];

/** Each run is from its start up to, but not including, its end. They may be empty or overlap. */
export function unionOf(runs: readonly (readonly [number, number])[]): Spans {
  const edges: number[] = [];
  for (const [start, end] of runs.toSorted((left, right) => left[0] - right[0])) {
    if (start >= end) continue;
    const last = edges.at(-1);
    if (last === undefined || start > last) edges.push(start, end);
    else edges[edges.length - 1] = Math.max(last, end);
  }
  return edges;
}

/** The numbers below `size` that are not in the set. */
export function complementOf(spans: Spans, size: number): Spans {
  const edges = spans[0] === 0 ? spans.slice(1) : [0, ...spans];
  return edges.at(-1) === size ? edges.slice(0, -1) : [...edges, size];
}
