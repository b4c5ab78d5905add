import { cleanText } from "../../values/text.js";

/** Beyond these, bad rows are named by their numbers alone. */
const MOST_EXPLAINED = 2000;

/** What is wrong with the rows of one load. A row is known by the number that its user sees. */
export class RowFaults {
  /** The search for overlaps was cut short. */
  isPartial = false;
  readonly #explained: { row: number; line: string }[] = [];
  readonly #others = new Set<number>();
  readonly #named = new Set<number>();

  /** The bad rows. */
  get count(): number {
    return this.#named.size;
  }

  /** `why` is asked only if there is room to tell it. */
  add(rows: readonly [number, ...number[]], why: () => string): void {
    for (const row of rows) this.#named.add(row);
    if (this.#explained.length < MOST_EXPLAINED) {
      const subject = `${rows.length === 1 ? "row" : "rows"} ${rows.join(" and ")}`;
      this.#explained.push({ row: rows[0], line: `${subject}: ${cleanText(why(), 1000)}` });
    } else {
      for (const row of rows) this.#others.add(row);
    }
  }

  /** In the order of the rows. */
  lines(): string[] {
    const lines = this.#explained.sort((a, b) => a.row - b.row).map(({ line }) => line);
    if (this.#others.size > 0) lines.push(`also bad: rows ${asRuns(this.#others)}`);
    if (this.isPartial) lines.push("so many rows overlap that not all of them were compared");
    return lines;
  }
}

/** "3, 5-9" */
function asRuns(numbers: ReadonlySet<number>): string {
  const firsts = [...numbers].filter((it) => !numbers.has(it - 1)).sort((a, b) => a - b);
  const runs = firsts.map((first) => {
    let last = first;
    while (numbers.has(last + 1)) last++;
    return last === first ? `${first}` : `${first}-${last}`;
  });
  return runs.join(", ");
}
