import type { Expression } from "../../../../grammar/syntax/expression.js";
import type { Name, Span } from "../../../../grammar/syntax/span.js";
import { sizeOf } from "../../../values/size-of.js";
import type { Value } from "../../../values/value.js";
import { type CatalogueEntry, isKind } from "../catalogue.js";
import { bindingOf } from "../expressions/name.js";
import { type Checker, FAULTY, type CheckScope, type Typed } from "../scope.js";
import { UNKNOWN } from "../types.js";
import type { Constants } from "./constants.js";

const BYTES_PER_UNIT = 8;

/** A `const` is no definition of the IR: its value is copied to each place that uses it. */
interface Copies {
  readonly ir: { readonly op: "literal"; value: Value; readonly constant: string };
  /** Its uses so far, until it has its value. */
  waiting: Span[] | undefined;
}

const copies = new WeakMap<CatalogueEntry, Copies>();

function copiesOf(entry: CatalogueEntry<"const">): Copies {
  const known = copies.get(entry) ?? {
    ir: { op: "literal", value: null, constant: entry.name },
    waiting: [],
  };
  copies.set(entry, known);
  return known;
}

export function checkConst(
  entry: CatalogueEntry<"const">,
  constants: Constants,
  checker: Checker,
): void {
  const { name, node, result = UNKNOWN, unit } = entry;
  if (["true", "false", "null", "now", "case", "if", "not"].includes(name)) {
    const message = `\`${name}\` has a meaning of its own`;
    checker.report.error("reserved-name", node.name.span, message, "choose another name");
  }
  const own = copiesOf(entry);
  constants.check(node.body, result, { description: "a constant" }, unit, (value) => {
    if (unit.faulty) return;
    own.ir.value = value;
    for (const span of own.waiting ?? []) allowsCopy(value, span, checker);
    own.waiting = undefined;
  });
}

export function useConst(
  entry: CatalogueEntry<"const">,
  { text, span }: Name,
  scope: CheckScope,
): Typed {
  const { ir, waiting } = copiesOf(entry);
  const type = entry.result ?? UNKNOWN;
  scope.report.refer(span, entry.node.name.span, type);
  if (waiting) {
    waiting.push(span);
    scope.unit.uses.set(entry.unit, span);
  } else if (!allowsCopy(ir.value, span, scope)) {
    return FAULTY;
  }
  return { ir, type, paths: [`const ${text}`] };
}

/** For a place that takes only a literal: what a `const` is defined as, or else the node itself. */
export function writtenOut(node: Expression, checker: Checker | CheckScope): Expression {
  if (node.kind !== "name") return node;
  const entry = checker.catalogue.get(node.name.text);
  const isHidden = "names" in checker && bindingOf(node.name.text, checker) !== undefined;
  if (!entry || !isKind(entry, ["const"]) || isHidden) return node;
  checker.report.refer(node.span, entry.node.name.span, entry.result);
  return { ...entry.node.body, span: node.span };
}

function allowsCopy(value: Value, span: Span, { catalogue }: Checker): boolean {
  return catalogue.growth.allows("copied", Math.floor(sizeOf(value) / BYTES_PER_UNIT), span);
}
