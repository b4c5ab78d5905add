import type { Limits } from "../../values/limits.js";
import type { Entry } from "./entry.js";

/** Cuts each group into batches that fit a request. An entry too large for that goes alone. */
export async function* inBatches(
  groups: AsyncIterable<Entry[]>,
  { publishMany, requestBytes }: Limits,
): AsyncGenerator<Entry[]> {
  const maxBytes = requestBytes / 2;
  for await (const entries of groups) {
    // Batches of even size, because a last one of a few messages costs a whole round trip.
    const maxCount = Math.ceil(entries.length / Math.ceil(entries.length / publishMany));
    let batch: Entry[] = [];
    let bytes = 0;
    for (const entry of entries) {
      const size = "json" in entry ? Buffer.byteLength(entry.json) : 0;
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
}
