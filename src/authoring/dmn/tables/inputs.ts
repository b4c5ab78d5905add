import { quote } from "../../../values/text.js";
import { literalOf } from "../feel/literals.js";
import { isOrdered, not } from "../feel/operators.js";
import { withValue } from "../feel/scope.js";
import { descendant, type Feel } from "../feel/syntax.js";
import { translate, translateOpenly } from "../feel/translate.js";
import { passes, shapeTested, type UnaryTests, valuesIn } from "../feel/unary-tests.js";
import { at, type ModelLocation, Untranslatable, within } from "../remark.js";
import { commonShape, enumOf, mismatch, optionalIf, type FeelType, TEXT } from "../shape.js";
import type { Site } from "../site.js";
import { closed, converted, is, shapeOfAll, type Term } from "../term.js";
import { childOf, childrenOf, type Element, textOf } from "../xml.js";
import type { Columns } from "./columns.js";
import type { DecisionParameter } from "./table-text.js";

export interface DmnRule {
  readonly element: Element;
  readonly location: ModelLocation;
  readonly cells: Map<DecisionParameter, string>;
}

interface Cell extends UnaryTests {
  readonly rule: DmnRule;
  readonly location: ModelLocation;
  /** Undefined if it tests anything but literals. */
  readonly constants: readonly Term[] | undefined;
}

/**
 * Adds the cells of one input to the rules. A cell of a `decision` is a constant, so any other test
 * is worked out by the caller, and gets a `Bool` column. Says whether there was such a test.
 */
export function translateInput(
  clause: Element,
  position: number,
  rules: readonly DmnRule[],
  columns: Columns,
  site: Site,
): boolean {
  const label = clause.attributes["label"] || textOf(childOf(clause, "inputExpression"));
  const place = `input ${label ? quote(label) : position + 1}`;
  const cells = rules.map((rule): Cell => {
    const entry = childrenOf(rule.element, "inputEntry")[position]!;
    const location = within(rule.location, entry, place);
    return at(location, () => {
      const tests = site.model.tests(entry);
      return { ...tests, rule, location, constants: constantsOf(tests) };
    });
  });
  const location = within(site.location, clause, place);
  const input = at(location, () => inputOf(clause, cells, { ...site, location }));
  if (!input) return false;

  const constant = cells.filter((cell) => cell.constants && cell.tests.length > 0);
  const computed = cells.filter((cell) => !cell.constants);
  if (constant.length > 0 || computed.length === 0) {
    const shape = constant.reduce(
      (seen, cell) => at(cell.location, () => shapeWith(seen, cell.constants!)),
      closed(input).shape,
    );
    const column = columns.add(label, { ...converted(input, shape), shape });
    for (const cell of constant) {
      cell.rule.cells.set(
        column,
        at(cell.location, () => writeCell(cell, shape)),
      );
    }
  }
  for (const cell of computed) {
    const test = at(cell.location, () => computedTest(cell, input, clause, site));
    cell.rule.cells.set(columns.holding(`${label} test`, test), "true");
  }
  return computed.length > 0;
}

function constantsOf({ tests }: UnaryTests): Term[] | undefined {
  const isUnequal = tests.some((test) => test.kind === "bounds" && test.bounds[0]!.sign === "!=");
  const constants = tests.flatMap(valuesIn).map(literalOf);
  return isUnequal || constants.includes(undefined) ? undefined : (constants as Term[]);
}

/** Undefined for a column that is wholly empty, as a new table's first column is. */
function inputOf(clause: Element, cells: readonly Cell[], site: Site): Term | undefined {
  const { model, types } = site;
  const expression = childOf(clause, "inputExpression");
  const { inputVariable, label } = clause.attributes;
  const node = model.expression(expression) ?? (inputVariable && model.name(inputVariable));
  const tests = cells.flatMap((cell) => cell.tests);
  if (!node && tests.length === 0) return undefined;
  if (!node) throw new Untranslatable("it has no expression, so what its cells test is not known");

  const declared = types.shapeOf(expression?.attributes["typeRef"]);
  const tested = shapeTested(tests);
  // In Camunda 7, a `date` has a time.
  const isOverruled = model.ignoresTypes || (model.isCamunda && declared.kind === "Date");
  const isDoubted = declared.kind === "unknown" || (isOverruled && !commonShape(declared, tested));
  const hint = isDoubted ? tested : declared;
  // A test such as `contains(?, "x")` may yet show the type.
  const isOpen = hint.kind === "unknown" && cells.some((cell) => !cell.constants);
  const input = (isOpen ? translateOpenly : translate)(node, site.scope, hint);

  const constants = cells.flatMap((cell) => cell.constants ?? []);
  if (constants.some(({ constant }) => constant === null)) input.variable?.learnOptional();
  if (model.isCamunda) return input;
  const allowed = childOf(clause, "inputValues");
  const values = model.listedValues(allowed)?.filter((value) => value !== null);
  const enumeration = enumOf(input.variable?.name ?? label ?? "Input", values);
  input.variable?.learnAllowed(enumeration ?? TEXT);
  const isChecked = input.shape.kind === "enum" || input.shape.kind === "Bool";
  if (textOf(allowed) && !isChecked) site.warn(site.location, uncheckedValues(allowed!));
  return input;
}

export function uncheckedValues(allowed: Element): string {
  return `nothing checks that a value is among the allowed ${textOf(allowed).replace(/\s+/g, " ")}`;
}

/** A column must be able to hold the constants that it is tested for. */
function shapeWith(shape: FeelType, constants: readonly Term[]): FeelType {
  const unfit = constants.find((constant) => !commonShape(shape, constant.shape));
  if (unfit) throw mismatch(unfit.shape, shape);
  return shapeOfAll([{ text: "", level: 0, shape }, ...constants]);
}

function writeCell({ isNegated, tests }: Cell, shape: FeelType): string {
  const write = (node: Feel) => converted(literalOf(node)!, optionalIf(false, shape)).text;
  let hasOrder = false;
  const written = tests.map((test) => {
    if (test.kind === "value") return write(test.value);
    const [from, to] = test.bounds;
    if (from!.sign === "=") return write(from!.value);
    if (!isOrdered(shape)) throw new Untranslatable("Waybill orders only numbers, dates and times");
    hasOrder = true;
    if (!to) return `${from!.sign} ${write(from!.value)}`;
    const range = `${write(from!.value)}..${write(to.value)}`;
    return `${from!.sign === ">=" ? "[" : "("}${range}${to.sign === "<=" ? "]" : ")"}`;
  });
  if (!isNegated) return written.join(", ");
  // In FEEL, null is neither within a range nor outside it.
  return `not ${[...new Set(hasOrder && shape.optional ? [...written, "null"] : written)].join(", ")}`;
}

const CONDITIONS = ["Comparison", "Conjunction", "Disjunction"];

function computedTest(cell: Cell, input: Term, clause: Element, site: Site): Term {
  const { isCamunda } = site.model;
  const aliases = ["?", ...(isCamunda ? [clause.attributes["inputVariable"] || "cellInput"] : [])];
  const scope = aliases.reduce((outer, alias) => withValue(outer, alias, input), site.scope);
  // Camunda takes any condition as a test, and DMN only one that mentions the input.
  const isCondition = (node: Feel) =>
    descendant(node, ({ text }) => aliases.includes(text)) ||
    (isCamunda &&
      input.shape.kind !== "Bool" &&
      (CONDITIONS.includes(node.kind) ||
        (node.kind === "FunctionInvocation" && translate(node, scope).shape.kind === "Bool")));
  const test = passes(input, cell.tests, (node, hint) => translate(node, scope, hint), isCondition);
  return is(true, cell.isNegated ? not(test) : test);
}
