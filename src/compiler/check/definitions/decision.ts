import type * as syntax from "../../../../grammar/syntax/definition.js";
import type { Expression } from "../../../../grammar/syntax/expression.js";
import type * as ir from "../../../ir/definition.js";
import type { LinkedProgram } from "../../../rules/linked-program.js";
import { withoutNull } from "../../../values/declarations.js";
import { describeType } from "../../../values/describe-type.js";
import type { Type } from "../../../values/type.js";
import type { Value } from "../../../values/value.js";
import { proveDecision } from "../../decisions/prove-decision.js";
import { type CatalogueEntry, fieldsOf } from "../catalogue.js";
import { defined } from "../clauses.js";
import { expectType } from "../expressions/check-expression.js";
import {
  bindSlots,
  type Checker,
  createScope,
  type ExpressionContext,
  watchingForFaults,
} from "../scope.js";
import { isOneOf, ORDERED, SUMMABLE, UNKNOWN } from "../types.js";
import { createUnit } from "../unit.js";
import { counted } from "../wording.js";
import type { Constants } from "./constants.js";
import { writeRow } from "./write-row.js";

/** Checks a constant, and has `target.value` set to it. */
type Settle = <Target extends { value: Value }>(
  node: Expression,
  type: Type,
  target: Target,
) => Target;

export function checkDecision(
  entry: CatalogueEntry<"decision">,
  constants: Constants,
  checker: Checker,
): ir.Decision {
  const { name, node, slots, result = UNKNOWN, unit } = entry;
  const { report } = checker;
  const parameters = fieldsOf(slots);
  const scope = createScope(checker, { description: "a decision" }, unit);
  bindSlots(slots, scope);
  const inCell: ExpressionContext = {
    description: "a cell, which is a constant",
    explain: ({ text, span }) => {
      if (!slots.has(text)) return false;
      const hint = "add a parameter for what the comparison gives, and work it out in a function";
      report.error(
        "not-constant",
        span,
        `a cell is a constant, so it cannot use \`${text}\``,
        hint,
      );
      return true;
    },
  };
  const settle: Settle = (value, type, target) => {
    const cell = createUnit(`a cell of ${name}`);
    constants.check(value, type, inCell, cell, (settled) => (target.value = settled));
    if (cell.constant ?? cell.faulty) unit.uses.set(cell, value.span);
    return target;
  };
  unit.faulty ||= slots.size !== node.parameters.length;
  unit.faulty ||= [result, ...parameters.map(({ type }) => type)].includes(UNKNOWN);

  return watchingForFaults(scope, () => {
    checkPolicy(entry, checker);
    const rows = node.rows.map((row) => {
      const fits = row.cells.length === node.parameters.length;
      if (!fits) reportCellCount(row, entry, checker);
      // A row that is being typed has its first cells only.
      const isTyped = (fits || report.probe !== undefined) && slots.size === node.parameters.length;
      const cells = row.cells.map((cell, column) => {
        const type = (isTyped ? parameters[column]?.type : undefined) ?? UNKNOWN;
        return checkCell(cell, type, settle, checker);
      });
      // In a row's result, a parameter is not null if its cell does not match null.
      const present = parameters
        .filter((_, column) => refusesNull(row.cells[column], cells[column]))
        .map((parameter) => String(scope.names.get(parameter.name)?.id));
      const [value] = scope.known.explore(present, () => expectType(row.result, result, scope));
      return { cells, result: value };
    });
    const otherwise = node.otherwise && expectType(node.otherwise.result, result, scope);
    const policy = node.policy.text;
    return defined({ kind: "decision", name, parameters, result, policy, rows, otherwise });
  });
}

/** A constant that is still to be worked out stands as null in the IR, and may well be. */
function refusesNull(written: syntax.Cell | undefined, cell: ir.Cell | undefined): boolean {
  if (!written || !cell) return false;
  if (!cell.not) return cell.tests.every((test) => test.kind === "range" || test.value !== null);
  return written.tests.some((test) => test.kind === "value" && test.value.kind === "null");
}

function isNegated({ not, tests: [first] }: syntax.Cell): boolean {
  return not !== (first?.kind === "value" && first.operator === "!=");
}

function reportCellCount(
  { cells, span }: syntax.Row,
  entry: CatalogueEntry<"decision">,
  { report }: Checker,
) {
  const wanted = counted(entry.node.parameters.length, "parameter");
  report.error(
    "wrong-cell-count",
    { ...span, start: cells[0]?.span.start ?? span.start, end: cells.at(-1)?.span.end ?? span.end },
    `this row has ${counted(cells.length, "cell")}, but ${entry.name} has ${wanted}`,
    "write one cell for each parameter, with `|` between them and `*` for any value",
  );
}

function checkCell(cell: syntax.Cell, type: Type, settle: Settle, { report }: Checker): ir.Cell {
  if (cell.tests.length === 0) return null;
  const ordered = withoutNull(type);
  const tests = cell.tests.map((test): ir.CellTest => {
    if (test.kind === "value" && ["==", "!="].includes(test.operator ?? "==")) {
      if (test.operator === "!=" && cell.tests.length > 1) {
        const hint = "to leave out several values, write `not` before the list";
        report.error("invalid-cell", test.span, "`!=` must stand alone in its cell", hint);
      }
      return settle(test.value, type, { kind: "value" as const, value: null as Value });
    }
    if (ordered !== UNKNOWN && !isOneOf(ordered, ORDERED)) {
      const message = `${describeType(ordered)} has no order, so it takes no comparison or range`;
      report.error("invalid-cell", test.span, message, "list the values instead");
      return { kind: "range" };
    }
    const bound = ({ value, included }: syntax.RangeEnd) =>
      settle(value, ordered, { value: null as Value, included });
    if (test.kind === "range") return { kind: "range", from: bound(test.from), to: bound(test.to) };
    const end = bound({ value: test.value, included: test.operator?.endsWith("=") === true });
    return test.operator?.startsWith(">")
      ? { kind: "range", from: end }
      : { kind: "range", to: end };
  });
  return { not: isNegated(cell), tests };
}

function checkPolicy(
  { node, result = UNKNOWN }: CatalogueEntry<"decision">,
  { catalogue, report }: Checker,
) {
  const { text, span } = node.policy;
  const refuse = (wanted: string) => {
    const message = `\`${text}\` needs a result that is ${wanted}, not ${describeType(result)}`;
    if (result !== UNKNOWN) report.error("invalid-policy", span, message);
  };
  if (text === "collect sum" && !isOneOf(result, SUMMABLE)) refuse("a number or a duration");
  if ((text === "collect min" || text === "collect max") && !isOneOf(result, ORDERED)) {
    refuse("ordered and never null");
  }
  if (text.endsWith("priority")) {
    const ranked = withoutNull(result);
    const slots = ranked.kind === "record" ? catalogue.get(ranked.name)?.slots : undefined;
    const parts = slots ? fieldsOf(slots).map(({ type }) => withoutNull(type)) : [ranked];
    if (parts.some((part) => part.kind === "enum" || part === UNKNOWN)) return;
    refuse("an enum or a record with an enum field");
  }
}

export function proveDecisions(
  linked: LinkedProgram,
  recordsAreSound: boolean,
  { catalogue, report }: Checker,
): void {
  for (const { name, node, unit } of catalogue.all("decision")) {
    const decision = linked.get("decision", name);
    const takesRecord = decision.parameters.some(({ type }) => holdsRecord(type));
    if (unit.faulty || (takesRecord && !recordsAreSound)) continue;
    for (const finding of proveDecision(decision, linked)) {
      const row = node.rows[(finding.rows.at(-1) ?? 0) - 1];
      const { span } = row?.cells[finding.column ?? -1] ?? row ?? node.name;
      const tell = finding.severity === "error" ? "error" : "warn";
      report[tell](finding.code, span, finding.message, finding.help);
      const { missing } = finding;
      if (!missing) continue;
      const cells = () => writeRow(missing(), decision, node, report);
      report.fix({ kind: "row", definition: node.name.span, cells });
    }
  }
}

function holdsRecord(type: Type): boolean {
  const present = withoutNull(type);
  return present.kind === "list" ? holdsRecord(present.item) : present.kind === "record";
}
