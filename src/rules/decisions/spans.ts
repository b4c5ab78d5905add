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

export function intersectionOf(left: Spans, right: Spans): Spans {
  const edges: number[] = [];
  for (let first = 0, second = 0; first < left.length && second < right.length;) {
    const start = Math.max(left[first]!, right[second]!);
    const end = Math.min(left[first + 1]!, right[second + 1]!);
    if (start < end) edges.push(start, end);
    if (end === left[first + 1]) first += 2;
    else second += 2;
  }
  return edges;
}

/** The size of the intersection, without making it: proofs spend most of their time here. */
export function countShared(left: Spans, right: Spans): number {
  let count = 0;
  for (let first = 0, second = 0; first < left.length && second < right.length;) {
    const end = Math.min(left[first + 1]!, right[second + 1]!);
    count += Math.max(0, end - Math.max(left[first]!, right[second]!));
    if (end === left[first + 1]) first += 2;
    else second += 2;
  }
  return count;
}

export function* membersOf(spans: Spans): Generator<number> {
  for (let run = 0; run < spans.length; run += 2) {
    for (let member = spans[run]!; member < spans[run + 1]!; member++) yield member;
  }
}

export function differenceOf(left: Spans, right: Spans): Spans {
  return intersectionOf(left, complementOf(right, Infinity));
}
