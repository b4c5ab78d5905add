/**
 * A copy with a change, which keeps every other field, known to this build or not. `{ ...base,
 * ...change }` means the same, but V8 gives each such copy of a copy a hidden class of its own,
 * which slows every later read.
 */
export function patched<Base extends object>(
  base: Base,
  change: Partial<NoInfer<Base>> | undefined,
): Base {
  return Object.assign({}, base, change);
}
