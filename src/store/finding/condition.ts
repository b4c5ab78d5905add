import { equal } from "../../values/equal.js";
import { sizeOf } from "../../values/size-of.js";
import type { Type } from "../../values/type.js";
import { LARGE_BYTES } from "../../values/value-edits.js";
import type { Value } from "../../values/value.js";
import { IN_PARTS } from "../facts/fact-part.js";
import { allOf, anyOf, type Bind } from "../reads/select.js";
import { readsFact, type Viewer } from "../reads/viewer.js";
import {
  comparable,
  comparableOf,
  comparedAs,
  type FactPath,
  FACTS,
  jsonAt,
} from "./fact-values.js";

/** A checked `where`, for one type of case. */
export type Condition =
  | { readonly kind: "and" | "or"; readonly parts: readonly Condition[] }
  | { readonly kind: "not"; readonly part: Condition }
  | Test;

/** Its path begins at the facts or, within a `some`, at the item. Its values are canonical. */
export type Test = { readonly path: FactPath; readonly type: Type } & (
  | { readonly kind: "isNull" }
  | { readonly kind: "in"; readonly values: readonly NonNullable<Value>[] }
  | { readonly kind: "compare"; readonly sign: "<" | "<=" | ">" | ">="; readonly value: Value }
  | { readonly kind: "some"; readonly item: Condition }
);

export const ALWAYS: Condition = { kind: "and", parts: [] };

/** Whether the case `c` meets it. A test of a fact that the viewer does not read there never helps. */
export function meets(viewer: Viewer, type: string, condition: Condition, bind: Bind): string {
  return combine(condition, false, (test, isNegated) => {
    const fact = test.path[0]!.name;
    const passes = passesOnCase(test, bind);
    if (readsEverywhere(viewer, type, fact)) return passes;
    const reads = readsFact(viewer, bind, fact);
    return isNegated ? `not ${reads} or ${passes}` : `${reads} and ${passes}`;
  });
}

/** Whether the viewer reads the fact on each case of the type that they see. */
export function readsEverywhere(viewer: Viewer, type: string, fact: string): boolean {
  const { readsAll, memberships } = viewer;
  return readsAll || memberships.every((it) => it.caseType !== type || it.reads.includes(fact));
}

/** The parts that must all hold. */
export function conjuncts(condition: Condition): Condition[] {
  return condition.kind === "and" ? condition.parts.flatMap(conjuncts) : [condition];
}

export function factsTested(condition: Condition): string[] {
  if ("parts" in condition) return condition.parts.flatMap(factsTested);
  return condition.kind === "not" ? factsTested(condition.part) : [condition.path[0]!.name];
}

function combine(
  condition: Condition,
  isNegated: boolean,
  sqlOf: (test: Test, isNegated: boolean) => string,
): string {
  if (condition.kind === "not")
    return `(${combine(condition.part, !isNegated, sqlOf)}) is not true`;
  if (!("parts" in condition)) return `(${sqlOf(condition, isNegated)})`;
  const parts = condition.parts.map((part) => combine(part, isNegated, sqlOf));
  return condition.kind === "and" ? allOf(parts) : anyOf(parts);
}

/** Containment is what the index on all facts knows. For a small scalar fact it is the whole test. */
function passesOnCase(test: Test, bind: Bind): string {
  const patterns = patternsOf(test);
  if (!patterns) return passes(test, FACTS, bind);
  const isSmall = (value: Value) => typeof value !== "object" && sizeOf(value) < LARGE_BYTES;
  const isExact = test.kind === "in" && test.path.length === 1 && test.values.every(isSmall);
  if (isExact) return containsAny(patterns, bind);
  const inParts = { [IN_PARTS]: [test.path[0]!.name] };
  return `${containsAny([...patterns, inParts], bind)} and ${passes(test, FACTS, bind)}`;
}

function passes(test: Test, root: string, bind: Bind): string {
  const json = jsonAt(root, test.path, bind);
  switch (test.kind) {
    case "isNull":
      return `coalesce(${json}, 'null') = 'null'`;
    case "in":
      return `${json} = any(${jsonArray(storedForms(test), bind)})`;
    case "compare": {
      const value = `${bind(comparableOf(test.value, test.type))}::${comparedAs(test.type)}`;
      return `${comparable(json, test.type)} ${test.sign} ${value}`;
    }
    case "some":
      return `exists (
        select from (select jsonb_path_query(${json}, 'strict $[*]', silent => true) as item) listed
        where ${combine(test.item, false, (inner) => passes(inner, "listed.item", bind))})`;
  }
}

export function containsAny(patterns: readonly Value[], bind: Bind): string {
  return `${FACTS} @> any(${jsonArray(patterns, bind)})`;
}

/** Whatever meets the condition contains one of these. Undefined if no such list is known. */
export function patternsOf(condition: Condition): Value[] | undefined {
  switch (condition.kind) {
    case "and":
      return condition.parts.map(patternsOf).find(Boolean);
    case "or": {
      const each = condition.parts.map(patternsOf);
      return each.every((it) => it !== undefined) ? each.flat(1) : undefined;
    }
    case "in": {
      const mayMatch = (initial: Value, isLast: boolean) =>
        !isLast || condition.values.some((value) => equal(value, initial));
      return within(condition.path, storedForms(condition), mayMatch);
    }
    case "some": {
      const lists = patternsOf(condition.item)?.map((item) => [item]);
      return lists && within(condition.path, lists, (initial) => !equal(initial, []));
    }
    default:
      return undefined;
  }
}

/** A default may stand for what is not stored, and so match without being contained. */
function within(
  path: FactPath,
  values: readonly Value[],
  mayMatch: (initial: Value, isLast: boolean) => boolean,
): Value[] | undefined {
  const isDoubtful = path.some(
    ({ default: initial = null }, at) =>
      initial !== null && mayMatch(initial, at === path.length - 1),
  );
  if (isDoubtful) return undefined;
  return values.map((value) => path.reduceRight((inner, { name }) => ({ [name]: inner }), value));
}

/** A `Decimal` that was written while its field was an `Int` is stored as a number. */
function storedForms({ type, values }: Extract<Test, { kind: "in" }>): readonly Value[] {
  if (type.kind !== "Decimal") return values;
  const whole = values.filter(
    (it) => Number.isSafeInteger(Number(it)) && String(Number(it)) === it,
  );
  return [...values, ...whole.map(Number)];
}

function jsonArray(values: readonly Value[], bind: Bind): string {
  return `${bind(values.map((value) => JSON.stringify(value)))}::jsonb[]`;
}
