import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Span } from "../../../../grammar/syntax/span.js";
import type { Expression } from "../../../ir/expression.js";
import { withoutNull } from "../../../values/declarations.js";
import { describeType } from "../../../values/describe-type.js";
import type { Type } from "../../../values/type.js";
import { commonType, fit } from "../fit.js";
import type { CheckScope, Typed } from "../scope.js";
import { NEVER, UNKNOWN } from "../types.js";
import { checkExpression } from "./check-expression.js";
import { coerce } from "./coerce.js";

export interface Checked extends Typed {
  readonly span: Span;
}

/** Its type depends on what is expected, so it is checked after whatever stands beside it. */
export function needsHint(node: syntax.Expression, scope: CheckScope): boolean {
  switch (node.kind) {
    case "name":
      return !isBound(node.name.text, scope);
    case "group":
      return needsHint(node.inner, scope);
    case "list":
      return node.items.every((item) => needsHint(item, scope));
    case "if":
      return needsHint(node.whenTrue, scope) && needsHint(node.whenFalse, scope);
    default:
      return node.kind === "text" || node.kind === "record" || node.kind === "null";
  }
}

function isBound(name: string, { catalogue, names, known, context }: CheckScope): boolean {
  if (catalogue.get(name)?.node.kind === "const") return true;
  return (
    name === "now" || Boolean(names.get(name) ?? known.step(name) ?? context.values?.get(name))
  );
}

/** The hint for a value that must agree with others, which are of type `seen`. */
export function hintBeside(
  seen: Type,
  hint: Type | undefined,
  scope: CheckScope,
): Type | undefined {
  if (seen === UNKNOWN) return seen;
  if (withoutNull(seen).kind === "never") return hint;
  return hint && fit(withoutNull(seen), hint, scope) ? hint : seen;
}

/** Checks values that must agree, so that each can tell the type of the others. */
export function checkTogether(
  nodes: readonly syntax.Expression[],
  scope: CheckScope,
  hint: Type | undefined,
  check = (node: syntax.Expression, wanted: Type | undefined, _index: number) =>
    checkExpression(node, scope, wanted),
): Checked[] {
  const results = Array.from<Checked>({ length: nodes.length });
  const late = nodes.map((node) => nodes.length > 1 && needsHint(node, scope));
  let seen = NEVER;
  for (const pass of [false, true]) {
    for (const [index, node] of nodes.entries()) {
      if (late[index] !== pass) continue;
      const typed = check(node, hintBeside(seen, hint, scope), index);
      seen = commonType(seen, typed.type, scope) ?? seen;
      results[index] = { ...typed, span: node.span };
    }
  }
  return results;
}

export function checkPair(
  { left, right }: { readonly left: syntax.Expression; readonly right: syntax.Expression },
  scope: CheckScope,
  hint?: Type,
): [Checked, Checked] {
  return checkTogether([left, right], scope, hint) as [Checked, Checked];
}

/** Converts values to the one type that they all fit. `what` is how an error speaks of them. */
export function unify(
  values: readonly Checked[],
  what: string,
  scope: CheckScope,
  hint?: Type,
): { type: Type; values: Expression[] } {
  let type = NEVER;
  for (const value of values) {
    const common = commonType(type, value.type, scope);
    if (common) type = common;
    else if (hint && values.every((other) => fit(other.type, hint, scope))) {
      type = hint;
      break;
    } else {
      const found = `${describeType(type)} and ${describeType(value.type)}`;
      scope.report.error("type-mismatch", value.span, `${what} must be of one type, not ${found}`);
      type = UNKNOWN;
    }
  }
  return { type, values: values.map((value) => coerce(value, type, value.span, scope)) };
}
