import type { Cell, CellTest, Decision } from "./definition.js";
import { describeExpression, describeValue } from "./describe-expression.js";

/** A decision as text, to be shown. Its `otherwise` is the last row, as in the audit. */
export interface DecisionTable {
  readonly policy: string;
  readonly parameters: readonly string[];
  readonly rows: readonly { readonly cells: readonly string[]; readonly result: string }[];
}

export function tableOf({ policy, parameters, rows, otherwise }: Decision): DecisionTable {
  const last = otherwise ? [{ cells: parameters.map(() => null), result: otherwise }] : [];
  return {
    policy,
    parameters: parameters.map(({ name }) => name),
    rows: [...rows, ...last].map(({ cells, result }) => ({
      cells: cells.map(describeCell),
      result: describeExpression(result),
    })),
  };
}

function describeCell(cell: Cell): string {
  if (cell === null) return "*";
  return `${cell.not ? "not " : ""}${cell.tests.map(describeTest).join(", ")}`;
}

function describeTest(test: CellTest): string {
  if (test.kind === "value") return describeValue(test.value);
  const { from, to } = test;
  if (from && to) {
    const range = `${describeValue(from.value)}..${describeValue(to.value)}`;
    return `${from.included ? "[" : "("}${range}${to.included ? "]" : ")"}`;
  }
  const { value, included } = (from ?? to)!;
  return `${from ? ">" : "<"}${included ? "=" : ""} ${describeValue(value)}`;
}
