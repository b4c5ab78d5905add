import { withoutNull } from "../values/declarations.js";
import { findDefinition } from "./catalog.js";
import type { Cell, Decision, Program } from "./definition.js";

/** The decision without what it says of enum members that `other` lacks, and so never passes it. */
export function withKnownRows(decision: Decision, other: Program): Decision {
  const known = decision.parameters.map(({ type: declared }) => {
    const type = withoutNull(declared);
    return type.kind === "enum" ? findDefinition(other, "enum", type.name)?.members : undefined;
  });
  const narrow = (cell: Cell, members: readonly string[] | undefined): Cell => {
    if (!cell || !members) return cell;
    const tests = cell.tests.filter(
      (test) =>
        test.kind !== "value" || test.value === null || members.includes(test.value as string),
    );
    return cell.not && tests.length === 0 ? null : { not: cell.not, tests };
  };
  const rows = decision.rows
    .map((row) => ({ ...row, cells: row.cells.map((cell, at) => narrow(cell, known[at])) }))
    .filter(({ cells }) => cells.every((cell) => cell?.tests.length !== 0));
  return { ...decision, rows };
}
