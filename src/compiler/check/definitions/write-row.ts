import type * as syntax from "../../../../grammar/syntax/definition.js";
import type * as ir from "../../../ir/definition.js";
import type { Value } from "../../../values/value.js";
import type { Reporter } from "../../reporter.js";

/** The source of a new row's cells, with each constant spelt as the table already spells it. */
export function writeRow(
  cells: readonly ir.Cell[],
  decision: ir.Decision,
  node: syntax.DefinitionOf<"decision">,
  report: Reporter,
): string[] {
  return cells.map((cell, column) => {
    if (!cell) return "*";
    const spellings = new Map<string, string>();
    for (const [row, { cells: lowered }] of decision.rows.entries()) {
      for (const [index, test] of (lowered[column]?.tests ?? []).entries()) {
        const written = node.rows[row]!.cells[column]!.tests[index]!;
        const sources = written.kind === "value" ? [written] : [written.from, written.to];
        const ends = test.kind === "value" ? [test] : [test.from, test.to].filter((end) => !!end);
        for (const [at, { value }] of ends.entries()) {
          spellings.set(JSON.stringify(value), report.sourceOf(sources[at]!.value.span));
        }
      }
    }
    // What the table does not name is a member of an enum, `true`, `false` or `null`.
    const spell = (value: Value) =>
      spellings.get(JSON.stringify(value)) ??
      (typeof value === "string" ? value : JSON.stringify(value));
    return (cell.not ? "not " : "") + cell.tests.map((test) => writeTest(test, spell)).join(", ");
  });
}

function writeTest(test: ir.CellTest, spell: (value: Value) => string): string {
  if (test.kind === "value") return spell(test.value);
  const { from, to } = test;
  if (!from) return `${to!.included ? "<=" : "<"} ${spell(to!.value)}`;
  if (!to) return `${from.included ? ">=" : ">"} ${spell(from.value)}`;
  const [open, close] = [from.included ? "[" : "(", to.included ? "]" : ")"];
  return `${open}${spell(from.value)}..${spell(to.value)}${close}`;
}
