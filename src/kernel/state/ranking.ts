import TinyQueue from "tinyqueue";
import type { Id } from "../rows.js";

interface Ranked {
  readonly id: Id;
  readonly rank: number;
}

const byRank = (a: Ranked, b: Ranked) => a.rank - b.rank || a.id - b.id;

/** Ids by rank and then by age. A removal leaves its entry in the heap, to be skipped later. */
export class Ranking {
  readonly #entries = new Map<Id, Ranked>();
  #heap = new TinyQueue<Ranked>([], byRank);

  get size(): number {
    return this.#entries.size;
  }

  /** No rank removes it. */
  set(id: Id, rank: number | undefined): void {
    if (rank === undefined) {
      this.#entries.delete(id);
    } else if (this.#entries.get(id)?.rank !== rank) {
      const entry = { id, rank };
      this.#entries.set(id, entry);
      this.#heap.push(entry);
    }
    if (this.#heap.length > 2 * this.#entries.size + 32) {
      this.#heap = new TinyQueue([...this.#entries.values()], byRank);
    }
  }

  first(): Ranked | undefined {
    let top = this.#heap.peek();
    while (top && this.#entries.get(top.id) !== top) {
      this.#heap.pop();
      top = this.#heap.peek();
    }
    return top;
  }
}

/** A ranking for each key that has any ids. */
export class Rankings<Key> {
  readonly #rankings = new Map<Key, Ranking>();

  set(key: Key, id: Id, rank: number | undefined): void {
    let ranking = this.#rankings.get(key);
    if (!ranking) {
      if (rank === undefined) return;
      this.#rankings.set(key, (ranking = new Ranking()));
    }
    ranking.set(id, rank);
    if (ranking.size === 0) this.#rankings.delete(key);
  }

  /** The first id of each key, oldest first, with how many it has. */
  heads(): { key: Key; id: Id; size: number }[] {
    const heads = [];
    for (const [key, ranking] of this.#rankings) {
      heads.push({ key, id: ranking.first()!.id, size: ranking.size });
    }
    return heads.sort((a, b) => a.id - b.id);
  }

  first(key: Key): Id | undefined {
    return this.#rankings.get(key)?.first()?.id;
  }
}
