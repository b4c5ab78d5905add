import type { Limits } from "../../values/limits.js";
import type { Sendable } from "./entry.js";

/** Cuts entries into batches that fit a request. An entry too large for that goes alone. */
export function* inBatches(
  entries: readonly Sendable[],
  { publishMany, requestBytes }: Limits,
): Generator<Sendable[]> {
  const maxBytes = requestBytes / 2;
  // Batches of even size, because a last one of a few messages costs a whole round trip.
  const maxCount = Math.ceil(entries.length / Math.ceil(entries.length / publishMany));
  let batch: Sendable[] = [];
  let bytes = 0;
  for (const entry of entries) {
    const size = Buffer.byteLength(entry.json);
    if (batch.length === maxCount || (batch.length > 0 && bytes + size > maxBytes)) {
      yield batch;
      batch = [];
      bytes = 0;
    }
    batch.push(entry);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}
