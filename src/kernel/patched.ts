/**
 * `{ ...base, ...patch }`, for the paths that every step takes. Where a spread adds a key, V8 makes
 * a new hidden class each time, which is several times slower and slows every later read.
 */
export function patched<Base extends object>(
  base: Base,
  patch: Partial<Base> | undefined,
  more?: Partial<Base>,
): Base {
  return Object.assign({}, base, patch, more);
}
