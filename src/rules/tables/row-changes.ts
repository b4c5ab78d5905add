import type { ReferenceTable } from "../../ir/definition.js";
import { equal } from "../../values/equal.js";
import { fieldOf } from "../../values/fields.js";
import type { Fields } from "../../values/value.js";

/** A row that is added has no `before`, and one that is removed no `after`. */
export interface RowChange {
  readonly before: Fields | null;
  readonly after: Fields | null;
}

export type RowChanges = Record<"added" | "changed" | "removed", RowChange[]>;

/**
 * A row is known by its key and by where its ranges begin, which no two rows share. So to give an
 * open-ended rate its last day changes that row. The order of the rows counts for nothing.
 */
export function rowChanges(
  { key, ranges }: ReferenceTable,
  before: readonly Fields[],
  after: readonly Fields[],
): RowChanges {
  const identifying = [...key, ...ranges.map(({ from }) => from.field)];
  const identityOf = (row: Fields) =>
    identifying.map((name) => fieldOf(row, name) as string).join("\0");
  const unmatched = new Map<string, Fields>();
  for (const row of before) unmatched.set(identityOf(row), row);

  const changes: RowChanges = { added: [], changed: [], removed: [] };
  for (const row of after) {
    const identity = identityOf(row);
    const earlier = unmatched.get(identity);
    unmatched.delete(identity);
    if (!earlier) changes.added.push({ before: null, after: row });
    else if (!equal(earlier, row)) changes.changed.push({ before: earlier, after: row });
  }
  for (const row of unmatched.values()) changes.removed.push({ before: row, after: null });
  return changes;
}

export function isUnchanged({ added, changed, removed }: RowChanges): boolean {
  return added.length + changed.length + removed.length === 0;
}
