const LONGEST_NAME = 100;

/** The candidate that was most likely meant, if any is close. Letter case counts for nothing. */
export function suggest(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const typed = name.toLowerCase();
  let best: string | undefined;
  let distanceToBeat = Math.floor((name.length + 1) / 3) + 1;
  for (const candidate of candidates) {
    if (candidate === name || Math.abs(candidate.length - name.length) >= distanceToBeat) continue;
    const distance = editDistance(typed, candidate.toLowerCase());
    if (distance < distanceToBeat) {
      best = candidate;
      distanceToBeat = distance;
    }
  }
  return best;
}

/** The end of an error's message, or nothing if no candidate is close. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const meant = suggest(name, candidates);
  return meant === undefined ? "" : `; did you mean \`${meant}\`?`;
}

/** Swapping two neighbours is one edit, like adding, dropping or changing a letter. */
function editDistance(from: string, to: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let row = 1; row <= from.length; row++) {
    const current = [row];
    for (let column = 1; column <= to.length; column++) {
      const changed = from[row - 1] === to[column - 1] ? 0 : 1;
      const swapped = from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1];
      current[column] = Math.min(
        previous[column]! + 1,
        current[column - 1]! + 1,
        previous[column - 1]! + changed,
        swapped ? twoBack[column - 2]! + 1 : Infinity,
      );
    }
    twoBack = previous;
    previous = current;
  }
  return previous[to.length]!;
}
