import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { StatementOf } from "../../../../grammar/syntax/statement.js";
import type { Expression } from "../../../ir/expression.js";
import type { Node } from "../../../ir/node.js";
import { withoutNull } from "../../../values/declarations.js";
import type { Type } from "../../../values/type.js";
import { combine } from "../expressions/arithmetic.js";
import { checkExpression, expectType } from "../expressions/check-expression.js";
import { coerce, required } from "../expressions/coerce.js";
import { narrowed } from "../expressions/name.js";
import { findFact } from "../expressions/paths.js";
import { fit } from "../fit.js";
import type { CheckScope, Typed } from "../scope.js";
import { UNKNOWN } from "../types.js";
import { requireCase, type Site } from "./site.js";

export function checkSet(statement: StatementOf<"set">, site: Site): Node | undefined {
  const { scope } = site;
  const { target } = statement;
  const entry = scope.context.facts?.entry;
  const isFact =
    target.kind === "field" && target.of.kind === "name" && target.of.name.text === "case";
  if (!isFact) {
    if (target.kind === "name") scope.report.probeAt(target.name)?.offer([{ name: "case" }]);
    const hint = "write `set case.name = …`, with the whole new value of the fact";
    scope.report.error("invalid-target", target.span, "`set` writes one fact of the case", hint);
    return undefined;
  }
  requireCase("set a fact", target.span, scope);
  const fact = target.name.text;
  const slot = findFact(target.name, entry, scope);
  const isKey = (name: string) => entry?.node.key.some(({ text }) => text === name);
  const mayWrite = (name: string) => !("may" in site) || site.may.mayWrite(name);
  scope.report.probeAt(target.name)?.only((name) => !isKey(name) && mayWrite(name));
  if (entry && isKey(fact)) {
    const message = `\`${fact}\` is part of ${entry.name}'s key, which never changes`;
    scope.report.error("invalid-target", target.span, message);
  } else if (slot && "may" in site) site.may.write(target.name, target.span);

  const type = slot?.field.type ?? UNKNOWN;
  const current = narrowed(
    { ir: { op: "fact", name: fact }, type, paths: [`case.${fact}`] },
    scope,
  );
  const value =
    statement.operator === "=" || type === UNKNOWN
      ? expectType(statement.value, type, scope)
      : added(required(current, target.span, scope), statement, scope);
  scope.known.forgetCase();
  return { node: "effect", kind: "set", fact, value };
}

function added(
  current: Typed,
  { target, value, span }: StatementOf<"set">,
  scope: CheckScope,
): Expression {
  const { type } = current;
  if (type.kind === "list") {
    return { op: "concat", left: current.ir, right: appended(value, type, scope) };
  }
  const left = { ...current, span: target.span };
  const right = { ...checkExpression(value, scope), span: value.span };
  return coerce(combine("+", [left, right], span, scope), type, value.span, scope);
}

/** A list of what `+=` appends, which may be an item or a list. If it could be either, an item. */
function appended(
  node: syntax.Expression,
  list: Type & { kind: "list" },
  scope: CheckScope,
): Expression {
  const holdsLists = withoutNull(list.item).kind === "list";
  const isList = !holdsLists && looksLikeList(node);
  const typed = checkExpression(node, scope, isList ? list : list.item);
  const isItem =
    withoutNull(typed.type).kind !== "list" || fit(withoutNull(typed.type), list.item, scope);
  if (!isItem) return coerce(typed, list, node.span, scope);
  return { op: "list", items: [coerce(typed, list.item, node.span, scope)] };
}

/** Only decides which type its literals are read as. */
function looksLikeList(node: syntax.Expression): boolean {
  switch (node.kind) {
    case "group":
      return looksLikeList(node.inner);
    case "if":
      return looksLikeList(node.whenTrue) || looksLikeList(node.whenFalse);
    case "binary":
      return looksLikeList(node.left) || looksLikeList(node.right);
    case "call":
      return ["map", "filter", "distinct"].includes(node.name.text);
    default:
      return node.kind === "list";
  }
}
