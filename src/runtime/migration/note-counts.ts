import type { MigrationNote } from "../../kernel/outcome.js";

export interface CountedNote extends MigrationNote {
  readonly instances: number;
}

/** Counts instances by cause. The messages of one cause may differ, and the first stands for all. */
export class NoteCounts {
  readonly #counts = new Map<string, CountedNote>();

  /** Takes the notes of one instance. */
  add(notes: readonly MigrationNote[]): void {
    for (const [cause, note] of new Map(notes.map((it) => [`${it.code} ${it.step}`, it]))) {
      const known = this.#counts.get(cause) ?? { ...note, instances: 0 };
      this.#counts.set(cause, { ...known, instances: known.instances + 1 });
    }
  }

  commonestFirst(): CountedNote[] {
    return [...this.#counts.values()].sort((a, b) => b.instances - a.instances);
  }
}
