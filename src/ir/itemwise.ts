import { isList } from "../values/fields.js";
import type { Expression } from "./expression.js";
import { factsIn } from "./references.js";

/** A fact, or what these fields lead to within it. */
export interface FactField {
  readonly fact: string;
  readonly fields: readonly string[];
}

/**
 * The list that an expression takes item by item, if it reads nothing else: what it gives for a list
 * is then what it gives for each item, taken together. `map(case.boxes, b => b.number)` is one such.
 */
export function listReadItemwise(expression: Expression): FactField | undefined {
  if (!known.has(expression)) known.set(expression, findList(expression));
  return known.get(expression);
}

const known = new WeakMap<Expression, FactField | undefined>();

function findList(expression: Expression): FactField | undefined {
  if (expression.op === "convert") return findList(expression.of);
  if (expression.op === "coalesce" && isEmptyList(expression.right))
    return findList(expression.left);
  if (expression.op !== "builtin") return findField(expression);
  const { name, args, lambda } = expression;
  const isItemwise =
    name === "distinct" ? !lambda : name === "map" || name === "filter" || name === "flatten";
  return isItemwise && factsIn(lambda ?? []).length === 0 ? findList(args[0]!) : undefined;
}

function findField(expression: Expression): FactField | undefined {
  if (expression.op === "fact") return { fact: expression.name, fields: [] };
  if (expression.op !== "field") return undefined;
  const record = findField(expression.of);
  return record && { fact: record.fact, fields: [...record.fields, expression.name] };
}

function isEmptyList(expression: Expression): boolean {
  if (expression.op === "list") return expression.items.length === 0;
  return expression.op === "literal" && isList(expression.value) && expression.value.length === 0;
}
