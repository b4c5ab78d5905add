import type { Queryable } from "./database.js";
import { mostBytesOf } from "./stored-size.js";

const BATCH_PLACES = 200;
const PLACE_BYTES = 64 * 1024;

/**
 * The rows of a query, in batches that are bounded in bytes. A cursor fetches by count, so a row is
 * followed by an empty one for each part of its large column. `client` must be in a transaction.
 */
export async function* readInBatches<Row>(
  client: Queryable,
  sql: string,
  values: unknown[],
  largeColumn: keyof Row & string,
): AsyncGenerator<Row[]> {
  await client.query(
    `declare batches no scroll cursor for
     select case when place = 0 then to_json(r) end as found
     from (${sql}) r, generate_series(0, ${mostBytesOf(`r.${largeColumn}`)} / ${PLACE_BYTES}) place`,
    values,
  );
  try {
    for (;;) {
      const { rows } = await client.query<{ found: Row | null }>(
        `fetch ${BATCH_PLACES} from batches`,
      );
      if (rows.length === 0) return;
      const batch = rows.map(({ found }) => found).filter((row) => row !== null);
      if (batch.length > 0) yield batch;
    }
  } finally {
    // If this fails the transaction has, and the first error is the one that says why.
    await client.query("close batches").catch(() => {});
  }
}
