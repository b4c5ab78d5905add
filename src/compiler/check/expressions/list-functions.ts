import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { BuiltinCall } from "../../../ir/expression.js";
import { withoutNull } from "../../../values/declarations.js";
import { describeType } from "../../../values/describe-type.js";
import type { Type } from "../../../values/type.js";
import { FAULTY, type CheckScope, type Typed } from "../scope.js";
import { BOOL, INT, listOf, NEVER, optionalOf, ORDERED, SUMMABLE, UNKNOWN } from "../types.js";
import { builtinArguments } from "./builtins.js";
import { checkCondition, checkExpression } from "./check-expression.js";
import { coerce, requireItems, requireKind } from "./coerce.js";
import { itemOf } from "./literals.js";

export const LIST_FUNCTIONS = [
  "count",
  "any",
  "all",
  "filter",
  "find",
  "map",
  "distinct",
  "sum",
  "min",
  "max",
  "sort",
  "reverse",
  "flatten",
] as const;

type ListFunction = (typeof LIST_FUNCTIONS)[number];

const TESTING = new Set<ListFunction>(["count", "any", "all", "filter", "find"]);
const NEEDING_LAMBDA = new Set<ListFunction>(["filter", "find", "map"]);

const WITHOUT_LAMBDA = new Map([
  ["reverse", ["list"]],
  ["flatten", ["lists"]],
]);
const KEEPING_ITEMS = new Set<ListFunction>(["filter", "distinct", "sort", "reverse"]);

export function isListFunction(name: string): name is ListFunction {
  return LIST_FUNCTIONS.some((known) => known === name);
}

export function checkListFunction(
  name: ListFunction,
  call: syntax.Call,
  scope: CheckScope,
  hint: Type | undefined,
): Typed {
  const required = NEEDING_LAMBDA.has(name) ? 2 : 1;
  const parameters = WITHOUT_LAMBDA.get(name) ?? ["list", "f"];
  const [listNode, lambdaNode] = builtinArguments(call, parameters, required, scope) ?? [];
  if (!listNode) return FAULTY;
  if (lambdaNode && lambdaNode.kind !== "lambda") {
    const example = name === "min" || name === "max" ? `${name}([a, b])\` or \`` : "";
    const help = `write \`${example}${name}(list, item => …)\``;
    const message = `the second argument of \`${name}\` must be a lambda`;
    scope.report.error("type-mismatch", lambdaNode.span, message, help);
    return FAULTY;
  }
  const listHint =
    name === "flatten"
      ? hint && listOf(withoutNull(hint))
      : KEEPING_ITEMS.has(name)
        ? hint
        : undefined;
  const list = checkExpression(listNode, scope, listHint);
  const item = requireItems(list, listNode.span, scope);
  const lambda = lambdaNode && checkLambda(name, lambdaNode, item, scope, hint);
  const value = lambda?.typed ?? { ir: list.ir, type: item };
  const { span } = lambdaNode?.body ?? listNode;
  const make = (result: Type, type = listOf(item)): Typed => {
    const ir: BuiltinCall = { op: "builtin", name, args: [list.ir], type };
    return {
      ir: lambda ? { ...ir, lambda: lambda.ir } : ir,
      type: item === UNKNOWN ? item : result,
    };
  };

  switch (name) {
    case "count":
      return make(INT);
    case "any":
    case "all":
      if (!lambda) coerce({ ir: list.ir, type: listOf(item) }, listOf(BOOL), span, scope);
      return make(BOOL);
    case "filter":
    case "distinct":
    case "reverse":
      return make(listOf(item));
    case "flatten":
      if (item.kind === "list" || item.kind === "never")
        return make(item === NEVER ? listOf(item) : item);
      scope.report.error(
        "type-mismatch",
        span,
        `expected a list of lists, found ${describeType(list.type)}`,
      );
      return FAULTY;
    case "find":
      return make(optionalOf(item));
    case "map":
      return make(listOf(value.type));
    default: {
      if (!lambda && item.kind === "optional") {
        const help = `say what null counts as: \`${name}(list, item => item ?? 0)\``;
        scope.report.error("may-be-null", span, "the items of this list may be null", help);
        return FAULTY;
      }
      if (!lambda && name === "sort" && (item.kind === "record" || item.kind === "struct")) {
        const help = "say what to sort by: `sort(list, item => item.field)`";
        scope.report.error("type-mismatch", span, "records have no order", help);
        return FAULTY;
      }
      const { type } = requireKind(value, name === "sum" ? SUMMABLE : ORDERED, span, scope);
      const known = type === NEVER ? INT : type;
      if (name === "sort") return make(listOf(item), known);
      return make(name === "sum" ? known : optionalOf(known), known);
    }
  }
}

function checkLambda(
  name: ListFunction,
  { parameter, body }: syntax.ExpressionOf<"lambda">,
  item: Type,
  scope: CheckScope,
  hint: Type | undefined,
) {
  return scope.names.within(() => {
    const binding = scope.names.bind(parameter, item);
    const typed = TESTING.has(name)
      ? checkCondition(body, scope)
      : checkExpression(body, scope, name === "map" ? itemOf(hint) : undefined);
    return { typed, ir: { parameter: binding.name, body: typed.ir } };
  });
}
