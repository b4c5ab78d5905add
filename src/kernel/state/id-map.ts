import type { Id } from "../rows.js";
import { collect, find, first, insert, remove, type Node, type Tree } from "./tree.js";

/** Items by id. Its lists are copies, oldest first, however the state was loaded. */
export class IdMap<Item> {
  size = 0;
  #tree: Tree<0, Item>;

  get(id: Id): Item | undefined {
    return this.#nodeOf(id)?.item;
  }

  has(id: Id): boolean {
    return this.#nodeOf(id) !== undefined;
  }

  /** No item removes it. Gives back the one that was there. */
  set(id: Id, item: Item | undefined): Item | undefined {
    const node = this.#nodeOf(id);
    const previous = node?.item;
    if (node && item !== undefined) {
      node.item = item;
    } else if (node) {
      this.#tree = remove(this.#tree, 0, id);
      this.size--;
    } else if (item !== undefined) {
      this.#tree = insert(this.#tree, 0, id, item);
      this.size++;
    }
    return previous;
  }

  oldest(): Item | undefined {
    return first(this.#tree)?.item;
  }

  /** The oldest that passes the test. */
  find(test: (item: Item) => boolean): Item | undefined {
    return find(this.#tree, test);
  }

  keys(): Id[] {
    return collect(this.#tree, (node) => node.id);
  }

  values(): Item[] {
    return collect(this.#tree, (node) => node.item);
  }

  #nodeOf(id: Id): Node<0, Item> | undefined {
    let node = this.#tree;
    while (node && node.id !== id) node = id < node.id ? node.left : node.right;
    return node;
  }
}
