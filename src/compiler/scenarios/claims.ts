import type * as syntax from "../../../grammar/syntax/expression.js";
import type { Expression } from "../../ir/expression.js";
import type { Claim } from "../../ir/scenario.js";
import { checkCondition } from "../check/expressions/check-expression.js";
import type { CheckScope } from "../check/scope.js";

/** A piece of source, with what it was lowered to. */
type Pair = readonly [syntax.Expression, Expression];

/** Keeps the source of a condition's parts beside their IR, for a failure to show. */
export function checkClaims(node: syntax.Expression, scope: CheckScope): Claim[] {
  const textOf = ({ span }: syntax.Expression) => scope.report.textOf(span);
  return conjunctsOf([node, checkCondition(node, scope).ir]).map((claim) => ({
    text: textOf(claim[0]),
    condition: claim[1],
    operands: operandsOf(claim).map(([operand, value]) => ({ text: textOf(operand), value })),
  }));
}

function conjunctsOf(pair: Pair): Pair[] {
  return pair[1].op === "and" && pair[0].kind === "binary"
    ? sidesOf(pair).flatMap(conjunctsOf)
    : [pair];
}

function operandsOf([node, ir]: Pair): Pair[] {
  if (node.kind === "group") return operandsOf([node.inner, ir]);
  if (ir.op === "not") return operandsOf([node.kind === "not" ? node.of : node, ir.of]);
  if (ir.op === "and" || ir.op === "or") return sidesOf([node, ir]).flatMap(operandsOf);
  if (node.kind !== "call" || (ir.op !== "builtin" && ir.op !== "call")) return sidesOf([node, ir]);
  // Only where they were given by position is it plain which argument is which.
  const given = node.args.filter(({ value }) => value.kind !== "lambda");
  if (given.some(({ name }) => name)) return [];
  return given.flatMap(({ value }, index) => (ir.args[index] ? [[value, ir.args[index]]] : []));
}

function sidesOf([node, ir]: Pair): Pair[] {
  if (node.kind !== "binary" || !("left" in ir)) return [];
  return [
    [node.left, ir.left],
    [node.right, ir.right],
  ];
}
