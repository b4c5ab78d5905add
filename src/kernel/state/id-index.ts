import type { Id } from "../rows.js";
import { collectIds, first, insert, next, remove, type Key, type Tree } from "./tree.js";

/** Ids under keys, in order of key and then oldest first. An id may be under several. */
export class IdIndex<Of extends Key> {
  #tree: Tree<Of, null>;

  set(key: Of, id: Id, isMember: boolean): void {
    this.#tree = isMember ? insert(this.#tree, key, id, null) : remove(this.#tree, key, id);
  }

  /** Null stands for being under no key. */
  move(id: Id, from: Of | null, to: Of | null): void {
    if (from === to) return;
    if (from !== null) this.set(from, id, false);
    if (to !== null) this.set(to, id, true);
  }

  /** The oldest under the lowest key. */
  first(): { readonly key: Of; readonly id: Id } | undefined {
    return first(this.#tree);
  }

  /** The oldest under a key, or the oldest that is younger than `after`. */
  oldest(key: Of, after: Id = -1): Id | undefined {
    const node = next(this.#tree, key, after);
    return node?.key === key ? node.id : undefined;
  }

  has(key: Of): boolean {
    return this.oldest(key) !== undefined;
  }

  /** A copy. */
  list(key: Of, most = Infinity): Id[] {
    const ids: Id[] = [];
    collectIds(this.#tree, key, most, ids);
    return ids;
  }

  keys(): Of[] {
    const keys: Of[] = [];
    for (let node = first(this.#tree); node; node = next(this.#tree, node.key, Infinity)) {
      keys.push(node.key);
    }
    return keys;
  }
}
