import type { BuiltinCall, Expression } from "./expression.js";
import { conjunctsOf, expressionsIn, factsIn } from "./references.js";

/** It reads only facts, so it is the same for all the branches of an `each`. */
export interface SharedPart {
  readonly value: Expression;
  /** Of the list `value`, only the items whose key is `wanted` matter. `keys` lists their keys. */
  readonly lookUp?: { readonly keys: Expression; readonly wanted: Expression };
}

/** `rest` gives what the whole expression gives, unless either fails. It reads the parts by name. */
export interface SplitExpression {
  readonly rest: Expression;
  readonly parts: ReadonlyMap<string, SharedPart>;
}

/** These give the same without the items for which their lambda is false. */
const SELECTING = new Set<BuiltinCall["name"]>(["any", "count", "filter", "find"]);

export function splitSharedParts(whole: Expression): SplitExpression {
  const parts = new Map<string, SharedPart>();

  function share(part: SharedPart): Expression {
    const name = `#${parts.size}`;
    parts.set(name, part);
    return { op: "name", name };
  }

  function split(it: Expression): Expression {
    if (it.op === "fact" || factsIn(it).length === 0) return it;
    if (readsOnly(it)) return share({ value: it });
    if (it.op === "in" && readsOnly(it.right)) {
      const right = share({ value: it.right, lookUp: { keys: it.right, wanted: it.left } });
      return { ...it, right };
    }
    const items = it.op === "builtin" ? itemsByKey(it) : undefined;
    if ("args" in it) return { ...it, args: items ? [share(items)] : it.args.map(split) };
    if ("left" in it) return { ...it, left: split(it.left), right: split(it.right) };
    return "of" in it ? { ...it, of: split(it.of) } : it;
  }

  return { rest: split(whole), parts };
}

/** For such as `any(case.boxes, b => b.number == number and b.weighed)`. */
function itemsByKey(call: BuiltinCall): SharedPart | undefined {
  const { name, args, lambda } = call;
  if (!SELECTING.has(name) || !lambda || !readsOnly(args[0]!)) return undefined;
  const { parameter } = lambda;
  const over = (list: Expression, builtin: "filter" | "map", body: Expression): Expression => {
    return { ...call, name: builtin, args: [list], lambda: { parameter, body } };
  };
  let value = args[0]!;
  for (const test of conjunctsOf(lambda.body)) {
    if (readsOnly(test, parameter)) {
      value = over(value, "filter", test);
      continue;
    }
    if (test.op !== "equal") return undefined;
    const { left, right } = test;
    const [key, wanted] = readsOnly(left, parameter) ? [left, right] : [right, left];
    if (!readsOnly(key, parameter) || namesFromOutside(wanted).includes(parameter)) break;
    return { value, lookUp: { keys: over(value, "map", key), wanted } };
  }
  return undefined;
}

/** Whether it reads nothing but facts and this parameter. */
function readsOnly(expression: Expression, parameter?: string): boolean {
  return namesFromOutside(expression).every((name) => name === parameter);
}

/** No parameter of a lambda hides another name. A query depends on its place, as a name does. */
function namesFromOutside(expression: Expression): string[] {
  const all = expressionsIn(expression);
  const bound = all.map((it) => it.op === "builtin" && it.lambda?.parameter);
  return all.flatMap((it) => {
    if (it.op === "query") return "#query";
    return it.op === "name" && !bound.includes(it.name) ? it.name : [];
  });
}
