import { feelName, lowerCamel, parameterName } from "../names.js";
import { Untranslatable } from "../remark.js";
import { BOOL, DECIMAL, describeShape, INT, mismatch, optionalIf, recordOf } from "../shape.js";
import { type FeelType, UNKNOWN, widened } from "../shape.js";
import {
  atom,
  call,
  closed,
  conditional,
  converted,
  is,
  LEVELS,
  listTerm,
  operand,
} from "../term.js";
import { path, recordTerm, shapeOfAll, type Term, unlessNull } from "../term.js";
import { BUILTINS } from "./functions.js";
import { literalOf, stringOf } from "./literals.js";
import { arithmetic, compare, folded, logic, minus } from "./operators.js";
import { type Argument, type FeelScope, withValue } from "./scope.js";
import { type Feel, unsupported } from "./syntax.js";
import { passes, shapeTested, testsIn } from "./unary-tests.js";

const DATE_PARTS = ["year", "month", "day", "weekday"];

type Children = [Feel, Feel, Feel, Feel, Feel, Feel];

/** `hint` becomes the type of an input that has none yet. With no hint, that is an error. */
export function translate(node: Feel, scope: FeelScope, hint?: FeelType): Term {
  const term = translateOpenly(node, scope, hint);
  if (term.shape.kind !== "unknown") return term;
  if (hint) term.variable?.learnShape(hint);
  const shape = term.variable?.shape ?? UNKNOWN;
  if (shape.kind !== "unknown") return { ...term, shape };
  throw unsupported(node, "has no type, and its use does not show one: give it a `typeRef`");
}

/** An input may come back with no type. */
export function translateOpenly(node: Feel, scope: FeelScope, hint?: FeelType): Term {
  const [first, second, third, fourth, , sixth] = node.children as Children;
  switch (node.kind) {
    case "ParenthesizedExpression":
      return translateOpenly(second, scope, hint);
    case "?":
    case "VariableName":
      return narrowed(scope.value(nameOf(node)), scope);
    case "PathExpression":
      return narrowed(pathInto(translateOpenly(first, scope), nameOf(third), scope), scope);
    case "FilterExpression":
      return filtered(node, scope);
    case "ArithmeticExpression": {
      if (node.children.length === 2) return minus(translate(second, scope, DECIMAL));
      const sign = second.text;
      const [left, right] = together(first, third, scope, sign === "+" ? hint : DECIMAL);
      return folded(left, sign, right) ?? arithmetic(left, sign, right);
    }
    case "Comparison":
      return comparison(node, scope);
    case "Conjunction":
    case "Disjunction": {
      const isAnd = node.kind === "Conjunction";
      const left = translate(first, scope, BOOL);
      return logic(isAnd ? "and" : "or", [
        left,
        translate(third, given(first, isAnd, scope), BOOL),
      ]);
    }
    case "IfExpression":
      return choose(
        translate(second, scope, BOOL),
        (wanted) => translate(fourth, given(second, true, scope), wanted),
        (wanted) => translate(sixth, given(second, false, scope), wanted),
        hint,
      );
    case "List": {
      const item = hint?.kind === "list" ? hint.item : undefined;
      return listOf(node.children.slice(1, -1).map((child) => translate(child, scope, item)));
    }
    case "Context": {
      const entries = node.children.slice(1, -1).map(({ children: [key, value] }) => ({
        name: key!.text.startsWith('"') ? stringOf(key!) : nameOf(key!),
        translate: (inner: FeelScope, wanted?: FeelType) => translate(value!, inner, wanted),
      }));
      return contextOf(entries, scope, hint);
    }
    case "FunctionInvocation":
      return invocation(node, scope);
    case "ForExpression":
    case "QuantifiedExpression":
      return iteration(node, scope);
    default: {
      const literal = literalOf(node);
      if (literal) return literal;
      throw unsupported(node);
    }
  }
}

function nameOf({ text }: Feel): string {
  return feelName(text.replaceAll("`", ""));
}

/** Two operands, of which either may show the other's type. */
function together(first: Feel, second: Feel, scope: FeelScope, fallback?: FeelType): [Term, Term] {
  const nodes = [first, second];
  const terms = nodes.map((node) => translateOpenly(node, scope, fallback));
  const known = terms.find(({ shape }) => shape.kind !== "unknown" && shape.kind !== "null");
  const hint = known ? widened(known.shape) : fallback;
  const settle = (term: Term, index: number) =>
    term.shape.kind === "unknown" ? translate(nodes[index]!, scope, hint) : term;
  return terms.map(settle) as [Term, Term];
}

function comparison(node: Feel, scope: FeelScope): Term {
  const [first, sign, second, , third] = node.children as Children;
  if (sign.kind === "CompareOp") {
    // A test for null says nothing of a type, which a later use may yet show.
    const [left, right] = [first, second].some(({ kind }) => kind === "null")
      ? [translateOpenly(first, scope), translateOpenly(second, scope)]
      : together(first, second, scope);
    return compare(left, sign.text, right);
  }
  const between = () => [
    { sign: ">=", value: second },
    { sign: "<=", value: third },
  ];
  const tests =
    sign.kind === "in"
      ? node.children.flatMap(testsIn)
      : [{ kind: "bounds" as const, bounds: between() }];
  const input = translate(first, scope, shapeTested(tests));
  return passes(input, tests, (value, hint) => translate(value, scope, hint));
}

/** The scope in which a condition is known to have had this value. */
function given(condition: Feel, value: boolean, scope: FeelScope): FeelScope {
  const [first, sign, second] = condition.children as Children;
  if (condition.kind === "ParenthesizedExpression") return given(sign, value, scope);
  // Where `a or b` is false so is `a`, but an `else` also runs when it is null.
  if (condition.kind === (value ? "Conjunction" : "Disjunction")) {
    return given(second, value, given(first, value, scope));
  }
  const isNullTest = condition.kind === "Comparison" && second.kind === "null";
  if (!isNullTest || sign.text !== (value ? "!=" : "=")) return scope;
  const { isPath, text, needs } = translateOpenly(first, scope);
  if (!isPath || needs?.length) return scope;
  return { ...scope, present: new Set([...(scope.present ?? []), text]) };
}

function narrowed(term: Term, { present }: FeelScope): Term {
  return present?.has(term.text) ? { ...term, shape: optionalIf(false, term.shape) } : term;
}

export function fieldOf(owner: Term, spelt: string): Term {
  const name = lowerCamel(spelt);
  if (owner.shape.kind === "Date" && DATE_PARTS.includes(spelt)) {
    return unlessNull([owner], (date) => call(spelt, [date], INT));
  }
  const variable = owner.variable?.field(name);
  const { shape } = owner;
  const field = variable?.shape ?? (shape.kind === "record" ? shape.fields.get(name) : undefined);
  if (!field) throw new Untranslatable(`\`.${spelt}\` cannot be read from ${describeShape(shape)}`);
  if (owner.parts) return owner.parts.get(name)!;
  if (owner.isPath)
    return unlessNull([owner], ({ text }) => path(`${text}.${name}`, field, variable));
  const of = closed(owner);
  const { optional } = of.shape;
  const text = `${operand(of, LEVELS.atom)}${optional ? "?." : "."}${name}`;
  return atom(text, optionalIf(optional || field.optional, field));
}

/** A path into a list gives that field of each item. */
function pathInto(owner: Term, spelt: string, scope: FeelScope): Term {
  if (owner.shape.kind !== "list") return fieldOf(owner, spelt);
  const item = path(scope.freshName("item"), owner.shape.item);
  const field = closed(fieldOf(item, spelt));
  const shape: FeelType = { kind: "list", item: field.shape };
  return unlessNull([owner], (list) => overItems("map", list, item, field, shape));
}

function overItems(builtin: string, list: Term, item: Term, value: Term, shape: FeelType): Term {
  return atom(`${builtin}(${operand(list, 0)}, ${item.text} => ${operand(value, 0)})`, shape);
}

/** `list[condition]`, or `list[2]` with a constant place, which counts from 1 or back from -1. */
function filtered(node: Feel, scope: FeelScope): Term {
  const [source, , selector] = node.children as Children;
  return unlessNull([translate(source, scope)], (list) => {
    if (list.shape.kind !== "list") throw mismatch(list.shape, { kind: "list", item: UNKNOWN });
    const item = path(scope.freshName("item"), list.shape.item);
    const test = translate(selector, withItem(scope, item));
    if (test.shape.kind === "Bool")
      return overItems("filter", list, item, is(true, test), list.shape);
    const place = test.shape.kind === "Int" ? Number(test.constant) : 0;
    if (!place) throw unsupported(node, "needs a condition, or a constant place other than 0");
    const ordered = place < 0 ? call("reverse", [list], list.shape) : list;
    const text = `${operand(ordered, LEVELS.atom)}[${Math.abs(place) - 1}]`;
    return atom(text, optionalIf(true, item.shape));
  });
}

/** A filter sees `item` and its fields. Fields have lost their spelling, so none may hide a value. */
function withItem(scope: FeelScope, item: Term): FeelScope {
  const value = (name: string) => {
    if (name === "item") return item;
    if (item.shape.kind !== "record" || !item.shape.fields.has(lowerCamel(name))) {
      return scope.value(name);
    }
    if (!hasValue(scope, name)) return fieldOf(item, name);
    throw new Untranslatable(
      `\`${name}\` may be a field or another value: write \`item.${name}\`, or rename the value`,
    );
  };
  return { ...scope, value };
}

function hasValue(scope: FeelScope, name: string): boolean {
  try {
    return scope.value(name) !== undefined;
  } catch (error) {
    if (error instanceof Untranslatable) return false;
    throw error;
  }
}

export function choose(condition: Term, first: Argument, second: Argument, hint?: FeelType): Term {
  const whenTrue = first(hint);
  const whenFalse = second(hint ?? widened(whenTrue.shape));
  const shape = shapeOfAll([whenTrue, whenFalse], hint);
  const arms = [converted(whenTrue, shape), converted(whenFalse, shape)] as const;
  return conditional(is(true, condition), ...arms, shape);
}

export function listOf(items: readonly Term[]): Term {
  const shape = shapeOfAll(items);
  return listTerm(
    items.map((item) => converted(item, shape)),
    shape,
  );
}

export interface ContextEntry {
  /** A last entry with no name is the result. */
  readonly name: string | undefined;
  readonly translate: (scope: FeelScope, hint?: FeelType) => Term;
}

/** Each entry sees those before it. Waybill's expressions have no `let`, so they are written in. */
export function contextOf(
  entries: readonly ContextEntry[],
  outer: FeelScope,
  hint?: FeelType,
): Term {
  const declared = hint?.kind === "record" ? hint : undefined;
  const values: [string, Term][] = [];
  let scope = outer;
  for (const { name, translate: translateEntry } of entries) {
    if (name === undefined) return translateEntry(scope, hint);
    const value = translateEntry(scope, declared?.fields.get(lowerCamel(name)));
    scope = withValue(scope, name, value);
    values.push([name, closed(value)]);
  }
  const fields = values.map(([name, { shape }]) => [name, widened(shape)] as const);
  const parts = new Map(values.map(([name, value]) => [lowerCamel(name), value]));
  return recordTerm(parts, recordOf(declared?.name ?? "Context", fields));
}

function invocation(node: Feel, scope: FeelScope): Term {
  const [callee, , { kind, children }] = node.children as Children;
  const argument = (value: Feel): Argument => {
    return (hint) => translate(value, scope, hint);
  };
  const callable = scope.callable(nameOf(callee));
  if (kind === "NamedParameters") {
    if (!callable) throw unsupported(node, "names its arguments: give them by position");
    const named = children.map(({ children: [name, value] }) => [nameOf(name!), argument(value!)]);
    return callable.call(inOrder(callable.parameters, named as [string, Argument][]));
  }
  const args = children.map(argument);
  if (callable && args.length !== callable.parameters.length) {
    throw unsupported(node, `must have ${callable.parameters.length} arguments`);
  }
  const result = callable ? callable.call(args) : BUILTINS.get(nameOf(callee))?.(args);
  if (!result) throw unsupported(node);
  return result;
}

export function inOrder(parameters: readonly string[], named: readonly [string, Argument][]) {
  const unknown = named.find(([name]) => !parameters.includes(name));
  if (unknown) throw new Untranslatable(`there is no parameter \`${unknown[0]}\``);
  const byName = new Map(named);
  return parameters.map((name) => byName.get(name));
}

function iteration(node: Feel, scope: FeelScope): Term {
  const [word, { children: loops }, , body] = node.children as Children;
  const [name, , { children: sources }] = loops[0]!.children as Children;
  if (loops.length > 1 || sources.length > 1) throw unsupported(node);
  return unlessNull([translate(sources[0]!, scope)], (list) => {
    if (list.shape.kind !== "list") throw mismatch(list.shape, { kind: "list", item: UNKNOWN });
    const item = path(scope.freshName(parameterName(name.text)), list.shape.item);
    const value = translate(body, withValue(scope, nameOf(name), item));
    const each = closed(value);
    if (word.kind === "for")
      return overItems("map", list, item, each, { kind: "list", item: each.shape });
    if (each.shape.optional)
      throw unsupported(body, "may be null, which engines count differently");
    return overItems(word.kind === "some" ? "any" : "all", list, item, is(true, value), BOOL);
  });
}
