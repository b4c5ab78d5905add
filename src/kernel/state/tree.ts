import type { Id } from "../rows.js";

export type Key = number | string;

/**
 * Items in order of key and then of id, as a treap: a search tree that random priorities keep
 * shallow. A case has some twenty collections, nearly all empty or tiny, and thousands of cases are
 * cached. An empty tree takes no memory and a small one little, unlike a `Map` or a library's tree.
 */
export type Tree<Of extends Key, Item> = Node<Of, Item> | undefined;

export interface Node<Of extends Key, Item> {
  readonly key: Of;
  readonly id: Id;
  item: Item;
  /** No lower than that of any node below it. It decides the shape only, which nothing can see. */
  readonly priority: number;
  left: Tree<Of, Item>;
  right: Tree<Of, Item>;
}

/** Gives the new root. An item that was there is replaced. */
export function insert<Of extends Key, Item>(
  tree: Tree<Of, Item>,
  key: Of,
  id: Id,
  item: Item,
): Node<Of, Item> {
  if (!tree) {
    const priority = Math.floor(Math.random() * 2 ** 30);
    return { key, id, item, priority, left: undefined, right: undefined };
  }
  const order = compare(key, id, tree);
  if (order === 0) {
    tree.item = item;
    return tree;
  }
  const child = insert(order < 0 ? tree.left : tree.right, key, id, item);
  const rises = child.priority > tree.priority;
  if (order < 0) {
    tree.left = rises ? child.right : child;
    if (rises) child.right = tree;
  } else {
    tree.right = rises ? child.left : child;
    if (rises) child.left = tree;
  }
  return rises ? child : tree;
}

/** Gives the new root. */
export function remove<Of extends Key, Item>(
  tree: Tree<Of, Item>,
  key: Of,
  id: Id,
): Tree<Of, Item> {
  if (!tree) return undefined;
  const order = compare(key, id, tree);
  if (order === 0) return join(tree.left, tree.right);
  if (order < 0) tree.left = remove(tree.left, key, id);
  else tree.right = remove(tree.right, key, id);
  return tree;
}

function join<Of extends Key, Item>(left: Tree<Of, Item>, right: Tree<Of, Item>): Tree<Of, Item> {
  if (!left || !right) return left ?? right;
  if (left.priority > right.priority) {
    left.right = join(left.right, right);
    return left;
  }
  right.left = join(left, right.left);
  return right;
}

export function first<Of extends Key, Item>(tree: Tree<Of, Item>): Tree<Of, Item> {
  let node = tree;
  while (node?.left) node = node.left;
  return node;
}

/** The first node that comes after this key and id, whether or not one has them. */
export function next<Of extends Key, Item>(tree: Tree<Of, Item>, key: Of, id: Id): Tree<Of, Item> {
  let found: Tree<Of, Item>;
  for (let node = tree; node;) {
    const isLater = compare(key, id, node) < 0;
    if (isLater) found = node;
    node = isLater ? node.left : node.right;
  }
  return found;
}

/** The first item that passes the test. */
export function find<Item>(tree: Tree<Key, Item>, test: (item: Item) => boolean): Item | undefined {
  return tree && (find(tree.left, test) ?? (test(tree.item) ? tree.item : find(tree.right, test)));
}

/** Adds what `pick` gives for each node to the list, in order. */
export function collect<Of extends Key, Item, Picked>(
  tree: Tree<Of, Item>,
  pick: (node: Node<Of, Item>) => Picked,
  list: Picked[] = [],
): Picked[] {
  for (let node = tree; node; node = node.right) {
    collect(node.left, pick, list);
    list.push(pick(node));
  }
  return list;
}

/** Adds the ids under a key to the list, in order, until it has `most`. */
export function collectIds(tree: Tree<Key, unknown>, key: Key, most: number, ids: Id[]): void {
  for (let node = tree; node && ids.length < most;) {
    if (node.key === key) {
      collectIds(node.left, key, most, ids);
      if (ids.length < most) ids.push(node.id);
    }
    node = compare(key, Infinity, node) < 0 ? node.left : node.right;
  }
}

/** Numbers come before texts. */
function compare(key: Key, id: Id, node: Node<Key, unknown>): number {
  const other = node.key;
  if (typeof key === "number") return typeof other === "number" ? key - other || id - node.id : -1;
  if (key === other) return id - node.id;
  return typeof other === "string" && key < other ? -1 : 1;
}
