import type { Decision } from "../../ir/definition.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { createDisagreement } from "./agreement.js";
import { commonPart, isEmpty, meet } from "./box.js";
import { Effort, TooComplex } from "./effort.js";
import * as findings from "./findings.js";
import type { DecisionFinding } from "./findings.js";
import { separate } from "./separate.js";
import { exampleIn, tableOf, type CheckedRow, type Table } from "./table.js";
import { uncoveredParts } from "./uncovered.js";

export type { DecisionFinding };

/** One slip in a long table can overlap or uncover thousands of rows. */
const MOST_OF_A_KIND = 10;

/** What stands in the way of the promises of a table's hit policy. No error means it is proved. */
export function proveDecision(
  decision: Decision,
  linked: LinkedProgram,
  effort = new Effort(),
): DecisionFinding[] {
  const table = tableOf(decision, linked.declarations);
  const rows = table.rows.filter((row) => !isEmpty(row.box));
  const found: DecisionFinding[] = [];
  try {
    for (const search of [
      emptyCells(table),
      clashes(table, rows, linked, effort),
      gaps(table, rows, effort),
    ]) {
      let count = 0;
      for (const finding of search) {
        found.push(finding);
        if (++count === MOST_OF_A_KIND) break;
      }
    }
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error;
    found.push(findings.tooComplex(decision));
  }
  return found.sort((left, right) => (left.rows.at(-1) ?? 0) - (right.rows.at(-1) ?? 0));
}

function* emptyCells({ decision, rows }: Table): Generator<DecisionFinding> {
  for (const row of rows) {
    const column = row.box.findIndex((spans) => spans.length === 0);
    if (column >= 0) yield findings.emptyCell(decision, row.number, column);
  }
}

function* gaps(
  table: Table,
  rows: readonly CheckedRow[],
  effort: Effort,
): Generator<DecisionFinding> {
  const { decision, space } = table;
  if (decision.otherwise || decision.policy.startsWith("collect") || isEmpty(space)) return;
  for (const part of uncoveredParts(space, rows, effort)) {
    const missing = () => table.axes.map((axis, column) => axis.cellOf(part[column]!));
    yield findings.gap(decision, exampleIn(table, part), missing);
  }
}

/** Given a row and the earlier rows that overlap it, of which there is at least one. */
type Judge = (
  row: CheckedRow,
  earlier: readonly [CheckedRow, ...CheckedRow[]],
) => DecisionFinding | undefined;

function* clashes(
  table: Table,
  rows: readonly CheckedRow[],
  linked: LinkedProgram,
  effort: Effort,
): Generator<DecisionFinding> {
  const judge = judgeOf(table, linked, effort);
  if (!judge) return;
  for (const group of separate(rows, effort)) {
    const above: CheckedRow[] = [];
    for (const row of group) {
      effort.spend(above.length * row.weight);
      const [first, ...others] = above.filter((other) => meet(other.box, row.box));
      const finding = first && judge(row, [first, ...others]);
      if (finding) yield finding;
      above.push(row);
    }
  }
}

function judgeOf(table: Table, linked: LinkedProgram, effort: Effort): Judge | undefined {
  const { decision } = table;
  const sharedInput = (left: CheckedRow, right: CheckedRow) =>
    exampleIn(table, commonPart(left.box, right.box));
  switch (decision.policy) {
    case "unique":
      return (row, [first]) =>
        findings.overlap(decision, [first.number, row.number], sharedInput(first, row));
    case "first":
      return (row, earlier) => {
        if (!uncoveredParts(row.box, earlier, effort).next().done) return undefined;
        const [first] = earlier;
        return findings.unreachable(decision, [first.number, row.number], sharedInput(first, row));
      };
    case "any": {
      const disagreementOf = createDisagreement(table, linked, effort);
      return (row, earlier) => {
        for (const other of earlier) {
          const disagreement = disagreementOf(other, row);
          if (!disagreement) continue;
          return findings.conflict(decision, [other.number, row.number], disagreement);
        }
        return undefined;
      };
    }
    default:
      return undefined;
  }
}
