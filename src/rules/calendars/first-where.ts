/**
 * The least whole number from `low` to `high` that passes a test which, once passed, stays passed.
 * It is `high` if no smaller one does.
 */
export function firstWhere(low: number, high: number, passes: (number: number) => boolean): number {
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return high;
}
