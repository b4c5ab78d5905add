import type { Block, Statement, Step } from "./statement.js";

export function isStep(statement: Statement): statement is Step {
  return "clauses" in statement;
}

/** Visits each statement in written order, with the `each` and `repeat` bodies that it is in. */
export function walk(
  block: Block,
  visit: (statement: Statement, loops: readonly Step[]) => void,
  loops: readonly Step[] = [],
): void {
  for (const statement of block.statements) {
    visit(statement, loops);
    if (statement.kind === "each" || statement.kind === "repeat") {
      walk(statement.body, visit, [...loops, statement]);
    }
    for (const inner of otherBlocks(statement)) if (inner) walk(inner, visit, loops);
  }
}

function otherBlocks(statement: Statement): (Block | undefined)[] {
  if (statement.kind === "if") return [statement.whenTrue, statement.whenFalse];
  if (statement.kind === "for") return [statement.body];
  if (statement.kind === "repeat") return [statement.otherwise];
  if (!isStep(statement)) return [];
  const branches = statement.kind === "parallel" ? statement.branches : [];
  return [...branches, ...statement.clauses].map((part) => {
    if ("body" in part) return part.body;
    return "response" in part && typeof part.response !== "string" ? part.response : undefined;
  });
}
