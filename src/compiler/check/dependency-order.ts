/**
 * Each node after all that it depends on. An edge that would close a cycle is passed to `onCycle`,
 * with a way to get the nodes around it, and then ignored. Uses no recursion, as chains may be long.
 */
export function dependencyOrder<Node>(
  nodes: Iterable<Node>,
  dependenciesOf: (node: Node) => Iterable<Node>,
  onCycle: (from: Node, to: Node, around: () => Node[]) => void,
): Node[] {
  const order: Node[] = [];
  const finished = new Set<Node>();
  const path: { node: Node; rest: Iterator<Node> }[] = [];
  const indexOnPath = new Map<Node, number>();
  const enter = (node: Node) => {
    indexOnPath.set(node, path.length);
    path.push({ node, rest: dependenciesOf(node)[Symbol.iterator]() });
  };
  for (const root of nodes) {
    if (!finished.has(root)) enter(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.rest.next();
      if (next.done) {
        path.pop();
        finished.add(top.node);
        order.push(top.node);
      } else if (!finished.has(next.value)) {
        const index = indexOnPath.get(next.value);
        if (index === undefined) enter(next.value);
        else onCycle(top.node, next.value, () => path.slice(index, index + SHOWN).map(nodeOf));
      }
    }
  }
  return order;
}

/** Of a longer cycle, only the start is given. */
const SHOWN = 12;

function nodeOf<Node>({ node }: { node: Node }): Node {
  return node;
}

/** "a → b → a" */
export function describeCycle(names: readonly string[]): string {
  return [...names, ...(names.length < SHOWN ? [] : ["…"]), names[0]].join(" → ");
}
