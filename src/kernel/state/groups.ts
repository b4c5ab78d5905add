import type { Id } from "../rows.js";

/** Sets of ids by key. */
export class Groups<Key> {
  readonly #groups = new Map<Key, Set<Id>>();

  set(key: Key, id: Id, isMember: boolean): void {
    const group = this.#groups.get(key);
    if (!isMember) {
      if (group?.delete(id) && group.size === 0) this.#groups.delete(key);
    } else if (group) {
      group.add(id);
    } else {
      this.#groups.set(key, new Set<Id>().add(id));
    }
  }

  has(key: Key): boolean {
    return this.#groups.has(key);
  }

  keys(): Key[] {
    return [...this.#groups.keys()];
  }

  /** Some member, where any will do. */
  any(key: Key): Id | undefined {
    return this.#groups.get(key)?.values().next().value;
  }

  /** A copy, oldest first, so that the order does not depend on how the state was loaded. */
  list(key: Key): Id[] {
    const group = this.#groups.get(key);
    return group ? Array.from(group).sort((a, b) => a - b) : [];
  }
}
