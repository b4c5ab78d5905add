import type { Effort } from "./effort.js";
import type { CheckedRow } from "./table.js";

/** Small groups are quicker to compare pair by pair than to sort. */
const SMALL_GROUP = 8;

/**
 * Splits rows into groups, each in written order, such that rows of different groups cannot overlap.
 * Most tables fall apart completely, which saves comparing every pair.
 */
export function separate(rows: readonly CheckedRow[], effort: Effort): (readonly CheckedRow[])[] {
  const groups: (readonly CheckedRow[])[] = [];
  const pending = [rows];
  for (let group = pending.pop(); group; group = pending.pop()) {
    const parts = group.length > SMALL_GROUP ? splitOnSomeAxis(group, effort) : undefined;
    if (parts) for (const part of parts) pending.push(part);
    else groups.push(group.toSorted((left, right) => left.number - right.number));
  }
  return groups;
}

function splitOnSomeAxis(rows: readonly CheckedRow[], effort: Effort): CheckedRow[][] | undefined {
  for (const axis of rows[0]!.box.keys()) {
    effort.spend(20 * rows.length);
    const startOf = (row: CheckedRow) => row.box[axis]![0]!;
    const parts: CheckedRow[][] = [];
    let reach = 0;
    for (const row of rows.toSorted((left, right) => startOf(left) - startOf(right))) {
      if (startOf(row) >= reach) parts.push([]);
      parts.at(-1)!.push(row);
      reach = Math.max(reach, row.box[axis]!.at(-1)!);
    }
    if (parts.length > 1) return parts;
  }
  return undefined;
}
