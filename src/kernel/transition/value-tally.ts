import { addedBy, listEdits, removedBy } from "../../values/list-edits.js";
import type { Value } from "../../values/value.js";

/** Follows a list from version to version, and counts the items that give each value of an index. */
export class ValueTally {
  readonly counts = new Map<string, number>();
  #list: readonly Value[] = [];

  /** `valuesOf` gives undefined for an item whose values cannot all be worked out. */
  constructor(private readonly valuesOf: (item: Value) => ReadonlySet<string> | undefined) {}

  /** Gives the values that have come and gone. If an item has none that are known, it stays put. */
  moveTo(list: readonly Value[]): { added: string[]; removed: string[] } | undefined {
    const edits = listEdits(this.#list, list);
    const changes = new Map<string, number>();
    const count = (items: readonly Value[], change: number) =>
      items.every((item) => {
        const values = this.valuesOf(item);
        for (const value of values ?? []) changes.set(value, (changes.get(value) ?? 0) + change);
        return values;
      });
    if (!count(addedBy(edits), 1) || !count(removedBy(edits, this.#list), -1)) return undefined;
    this.#list = list;
    const moved = { added: [] as string[], removed: [] as string[] };
    for (const [value, change] of changes) {
      const before = this.counts.get(value) ?? 0;
      if (before + change === 0) {
        if (this.counts.delete(value)) moved.removed.push(value);
      } else {
        this.counts.set(value, before + change);
        if (before === 0) moved.added.push(value);
      }
    }
    return moved;
  }
}
