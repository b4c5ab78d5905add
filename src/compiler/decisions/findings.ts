import type { Cell, Decision } from "../../ir/definition.js";
import { withoutNull } from "../../values/declarations.js";
import { fieldOf } from "../../values/fields.js";
import { cleanText } from "../../values/text.js";
import type { Type } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";
import type { Disagreement } from "./agreement.js";

export interface DecisionFinding {
  readonly code: string;
  readonly severity: "error" | "warning";
  readonly message: string;
  readonly help: string;
  /** From 1. The last is the one at fault; with none, it is the table as a whole. */
  readonly rows: readonly number[];
  /** The cell at fault, from 0. */
  readonly column?: number;
  /** Arguments that show it, which the message gives too. */
  readonly input?: Fields;
  /** The cells of a row that would fill the gap, and overlap no other. */
  readonly missing?: () => Cell[];
}

export function gap(decision: Decision, input: Fields, missing: () => Cell[]): DecisionFinding {
  return {
    code: "decision-gap",
    severity: "error",
    message: `no row of ${decision.name} matches ${describeInput(decision, input)}`,
    help: "add a row for it, widen a row, or end the table with `otherwise`",
    rows: [],
    input,
    missing,
  };
}

export function overlap(
  decision: Decision,
  rows: [number, number],
  input: Fields,
): DecisionFinding {
  return {
    code: "decision-overlap",
    severity: "error",
    message: bothMatch(decision, rows, input),
    help: "rows of a `unique` table may not overlap: narrow one, or use `first` if the earlier should win",
    rows,
    input,
  };
}

export function conflict(
  decision: Decision,
  rows: [number, number],
  { input, results }: Disagreement,
): DecisionFinding {
  const given = results?.map((result) => describeValue(decision.result, result)).join(" and ");
  const fault = given ? `give ${given}` : "their results cannot be shown to be equal";
  return {
    code: "decision-conflict",
    severity: "error",
    message: `${bothMatch(decision, rows, input)}, but ${fault}`,
    help: "rows of an `any` table must agree where they overlap: write the same result in both, narrow one, or use `first`",
    rows,
    input,
  };
}

export function unreachable(
  decision: Decision,
  rows: [number, number],
  input: Fields,
): DecisionFinding {
  const [earlier, row] = rows;
  return {
    code: "decision-unreachable",
    severity: "error",
    message:
      `row ${row} of ${decision.name} can never fire, since earlier rows take all its inputs: ` +
      `${describeInput(decision, input)} goes to row ${earlier}`,
    help: "remove the row, or move it above the rows that hide it",
    rows,
    input,
  };
}

/** Only `first` promises that each row can be reached. Elsewhere a dead row does no harm. */
export function emptyCell(decision: Decision, row: number, column: number): DecisionFinding {
  const { name } = decision.parameters[column]!;
  return {
    code: "decision-empty-cell",
    severity: decision.policy === "first" ? "error" : "warning",
    message: `row ${row} of ${decision.name} can never fire: no value of \`${name}\` matches its cell`,
    help: "a range goes from low to high, and a round bracket leaves its end out",
    rows: [row],
    column,
  };
}

export function tooComplex(decision: Decision): DecisionFinding {
  return {
    code: "decision-too-complex",
    severity: "error",
    message: `the rows of ${decision.name} cross in too many ways to be proved within the compiler's limit`,
    help: "split it into smaller decisions with fewer columns, and call them from a function",
    rows: [],
  };
}

function bothMatch(decision: Decision, rows: readonly number[], input: Fields): string {
  return `rows ${rows.join(" and ")} of ${decision.name} both match ${describeInput(decision, input)}`;
}

function describeInput(decision: Decision, input: Fields): string {
  const args = decision.parameters.map(
    ({ name, type }) => `${name}: ${describeValue(type, fieldOf(input, name))}`,
  );
  return `(${args.join(", ")})`;
}

function describeValue(type: Type, value: Value): string {
  const { kind } = withoutNull(type);
  const bare = typeof value === "string" && kind !== "Text" && kind !== "Code";
  return cleanText(bare ? value : JSON.stringify(value), 200);
}
