import type { Database, Queryable } from "../database.js";
import { binaryArray, type Cell } from "./binary-array.js";
import type { CaseWrite } from "./case-write.js";
import { commitStatement, PARTS } from "./commit-statement.js";

export interface Commit {
  /** Its row in the feed's list of commits. Null if it wrote no event. */
  readonly id: number | null;
  /** The places of the writes that did not meet the conditions of winning, and wrote nothing. */
  readonly lost: readonly number[];
}

/** Writes many cases in one statement: all of each case's rows, or none. */
export async function commitCases(
  database: Database,
  writes: readonly CaseWrite[],
  client?: Queryable,
): Promise<Commit> {
  const rows = PARTS.map((): Cell[][] => []);
  writes.forEach(({ records }, place) => {
    for (const { part, cells } of records) {
      cells[0] = place;
      rows[part.index]?.push(cells);
    }
  });
  const parts = PARTS.filter(({ index }) => rows[index]?.length);
  const values = parts.flatMap(({ index, columns }) =>
    columns.map(([, type], column) => binaryArray(type, rows[index] ?? [], column)),
  );
  const [commit] = await database.run<Commit>(commitStatement(parts), values, client);
  return commit as Commit;
}
