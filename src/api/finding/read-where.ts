import type { LinkedProgram } from "../../rules/linked-program.js";
import type { Condition } from "../../store/finding/condition.js";
import type { FactPath } from "../../store/finding/fact-values.js";
import { isDataObject } from "../../values/check-size.js";
import { fieldsOf, isShaped, withoutNull } from "../../values/declarations.js";
import { describeType } from "../../values/describe-type.js";
import type { Limits } from "../../values/limits.js";
import { Mismatch } from "../../values/mismatch.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { cleanText, normalText, quote } from "../../values/text.js";
import type { Field, Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import { limitExceeded } from "../limit-exceeded.js";

const SIGNS = { lt: "<", lte: "<=", gt: ">", gte: ">=" } as const;
const LOGIC = ["and", "or", "not"] as const;

export type Operator =
  keyof typeof SIGNS | (typeof LOGIC)[number] | "eq" | "ne" | "in" | "isNull" | "some";

/** What may be asked of a value of this type, beside its fields. */
export function operatorsOf(type: Type): Operator[] {
  const shape = withoutNull(type);
  if (shape.kind === "list") return ["some", "isNull", ...LOGIC];
  if (isShaped(shape)) return ["isNull", ...LOGIC];
  const hasOrder = !["Bool", "enum", "Evidence"].includes(shape.kind);
  return [
    "eq",
    "ne",
    ...(hasOrder ? (["lt", "lte", "gt", "gte"] as const) : []),
    "in",
    "isNull",
    ...LOGIC,
  ];
}

export const CASE_OPERATORS: readonly Operator[] = LOGIC;

type InputPath = readonly (string | number)[];

/** What a part of a filter is about. */
interface Subject {
  readonly type: Type;
  readonly path: FactPath;
  readonly place: InputPath;
  readonly depth: number;
}

export function badInput(place: InputPath, fault: string | Mismatch): Refusal {
  const mismatch = typeof fault === "string" ? new Mismatch(fault) : fault;
  mismatch.path.unshift(...place);
  return mismatch.toRefusal();
}

/** Checks a `where` against some facts. One that is not among them is one that does not exist. */
export function readWhere(
  linked: LinkedProgram,
  limits: Limits,
  facts: readonly Field[],
  where: unknown,
): Condition {
  const caseType: Type = { kind: "struct", fields: facts };
  let [parts, values, bytes] = [0, 0, 0];

  function read(subject: Subject, given: unknown): Condition {
    const { type, path, place, depth } = subject;
    if (depth > limits.filterDepth)
      throw limitExceeded(limits, "filterDepth", "levels in a filter");
    const shape = withoutNull(type);
    const fields = isShaped(shape) ? fieldsOf(shape, linked.declarations) : [];
    const operators = type === caseType ? CASE_OPERATORS : operatorsOf(type);
    if (!isDataObject(given)) {
      const keys = type === caseType ? "facts" : isShaped(shape) ? "fields" : "operators";
      const example = keys === "operators" ? `, such as { ${operators[0]}: … }` : "";
      throw badInput(place, Mismatch.expected(`an object of ${keys}${example}`, given));
    }
    countPart();
    const tests = Object.entries(given).map(([spelt, operand]) => {
      const name = normalText(spelt);
      const inner = { ...subject, place: [...place, cleanText(name, 100)], depth: depth + 1 };
      const field = fields.find((it) => it.name === name);
      if (field) return read({ ...inner, type: field.type, path: [...path, field] }, operand);
      const operator = operators.find((it) => it === name);
      if (operator) return apply(operator, inner, operand);
      const known = [...fields.map((it) => it.name), ...operators];
      if (type === caseType) throw badInput(inner.place, noSuchFact(name, known));
      const hint = didYouMean(name, known) || `; it has ${known.join(", ")}`;
      const what = isShaped(shape) ? "field" : "operator";
      throw badInput(inner.place, `${describeType(shape)} has no ${what} ${quote(name)}${hint}`);
    });
    return tests.length === 1 ? tests[0]! : { kind: "and", parts: tests };
  }

  function apply(operator: Operator, subject: Subject, operand: unknown): Condition {
    const { path, place } = subject;
    const type = withoutNull(subject.type);
    const isNull: Condition = { kind: "isNull", path, type };
    const among = (all: readonly Value[]): Condition => {
      const test: Condition = { kind: "in", path, type, values: all.filter((it) => it !== null) };
      if (!all.includes(null)) return test;
      return all.length === 1 ? isNull : { kind: "or", parts: [test, isNull] };
    };
    const each = <Item>(readItem: (item: unknown, place: InputPath) => Item): Item[] => {
      if (!Array.isArray(operand)) throw badInput(place, Mismatch.expected("a list", operand));
      return operand.map((item, index) => readItem(item, [...place, index]));
    };
    switch (operator) {
      case "and":
      case "or":
        return { kind: operator, parts: each((it, at) => read({ ...subject, place: at }, it)) };
      case "not":
        return { kind: "not", part: read(subject, operand) };
      case "some": {
        const { item } = type as Extract<Type, { kind: "list" }>;
        return {
          kind: "some",
          path,
          type,
          item: read({ ...subject, type: item, path: [] }, operand),
        };
      }
      case "isNull":
        return decode({ kind: "Bool" }, operand, place) ? isNull : { kind: "not", part: isNull };
      case "eq":
        return among([decode(subject.type, operand, place)]);
      case "ne":
        return { kind: "not", part: among([decode(subject.type, operand, place)]) };
      case "in":
        return among(each((item, at) => decode(subject.type, item, at)));
      default:
        return {
          kind: "compare",
          path,
          type,
          sign: SIGNS[operator],
          value: decode(type, operand, place),
        };
    }
  }

  function countPart(): void {
    if (++parts > limits.filterParts)
      throw limitExceeded(limits, "filterParts", "objects in a filter");
  }

  function decode(type: Type, given: unknown, place: InputPath): Value {
    if (++values > limits.filterValues)
      throw limitExceeded(limits, "filterValues", "values in a filter");
    bytes += typeof given === "string" ? Buffer.byteLength(given) : 0;
    if (bytes > limits.valueBytes) throw limitExceeded(limits, "valueBytes", "bytes in a filter");
    try {
      return linked.decode(type, given, Date.now());
    } catch (error) {
      throw error instanceof Refusal && error.code === "BAD_USER_INPUT"
        ? badInput(place, error.message)
        : error;
    }
  }

  return read({ type: caseType, path: [], place: ["where"], depth: 1 }, where);
}

export function noSuchFact(name: string, known: Iterable<string>): string {
  return `no such case has a fact ${quote(name)}${didYouMean(name, known)}`;
}
