import { PRECEDENCE } from "../../../grammar/rules/expression-rules.js";
import { Untranslatable } from "./remark.js";
import { BOOL, commonShape, describeShape, isSame, mismatch, NOTHING } from "./shape.js";
import { optionalIf, type FeelType, TEXT, UNKNOWN } from "./shape.js";
import type { Variable } from "./variable.js";

export const LEVELS = { ...PRECEDENCE, if: 0, atom: 9 };
export type Operator = Exclude<keyof typeof PRECEDENCE, "not" | "negate">;

/** Guards repeat their operands, so nesting can multiply the length. */
const LONGEST_TERM = 100_000;

/** A piece of `.way` text that gives a value. */
export interface Term {
  readonly text: string;
  /** How tightly the text binds. */
  readonly level: number;
  readonly shape: FeelType;
  /** FEEL gives null where Waybill allows no null. The value is null unless all of these hold. */
  readonly needs?: readonly Term[];
  /** A constant's value. Numbers, dates and durations are in their canonical text. */
  readonly constant?: string | boolean | null;
  /** A name or a path, which a test for null narrows. */
  readonly isPath?: boolean;
  readonly variable?: Variable;
  /** Of a list or a record that is written out. */
  readonly parts?: ReadonlyMap<string | number, Term>;
  /** Of text in quotes, what stands between them. */
  readonly quoted?: string;
  /** Of a condition that may be null, a shorter test for its being true. */
  readonly whenTrue?: Term;
}

export const NULL: Term = { ...atom("null", NOTHING), constant: null };

export function atom(text: string, shape: FeelType): Term {
  return { text, shape, level: LEVELS.atom };
}

export function path(text: string, shape: FeelType, variable?: Variable): Term {
  return { ...atom(text, shape), isPath: true, variable };
}

export function textConstant(value: string): Term {
  const quoted = JSON.stringify(value)
    .slice(1, -1)
    .replace(/\\.|\$(?=\{|$)/g, (sign) => ESCAPES[sign] ?? sign);
  return { ...atom(`"${quoted}"`, TEXT), constant: value, quoted };
}

const ESCAPES: Record<string, string> = { "\\b": "\\u0008", "\\f": "\\u000c", $: "\\u0024" };

export function boolConstant(value: boolean): Term {
  return { ...atom(String(value), BOOL), constant: value };
}

export function operand({ text, level }: Term, least: number): string {
  if (text.length > LONGEST_TERM) throw new Untranslatable("the expression is too long: split it");
  return level >= least ? text : `(${text})`;
}

export function binary(left: Term, operator: Operator, right: Term, shape = BOOL): Term {
  const level = LEVELS[operator];
  const isLogic = operator === "and" || operator === "or";
  const first = operand(left, level === LEVELS["=="] ? level + 1 : level);
  const second = operand(right, isLogic ? level : level + 1);
  return { text: `${first} ${operator} ${second}`, level, shape };
}

export function joinedBy(operator: "and" | "or", terms: readonly Term[]): Term {
  const neutral = operator === "and";
  const telling = distinct(terms).filter(({ constant }) => constant !== neutral);
  if (telling.some(({ constant }) => constant === !neutral)) return boolConstant(!neutral);
  if (telling.length === 0) return boolConstant(neutral);
  return telling.reduce((left, right) => binary(left, operator, right));
}

export function negated(term: Term): Term {
  if (typeof term.constant === "boolean") return boolConstant(!term.constant);
  return { text: `not ${operand(term, LEVELS.atom)}`, level: LEVELS.not, shape: BOOL };
}

export function call(name: string, args: readonly Term[], shape: FeelType): Term {
  return atom(`${name}(${args.map((argument) => operand(argument, 0)).join(", ")})`, shape);
}

export function conditional(test: Term, first: Term, second: Term, shape: FeelType): Term {
  const text = `if ${operand(test, 1)} then ${operand(first, 1)} else ${operand(second, 0)}`;
  return { text, level: LEVELS.if, shape };
}

export function listTerm(items: readonly Term[], item: FeelType): Term {
  const text = `[${items.map((term) => operand(term, 0)).join(", ")}]`;
  return { ...atom(text, { kind: "list", item }), parts: new Map(items.entries()) };
}

export function recordTerm(parts: ReadonlyMap<string, Term>, shape: FeelType): Term {
  const fields = [...parts].map(([name, term]) => `${name}: ${operand(term, 0)}`);
  return { ...atom(`{ ${fields.join(", ")} }`, shape), parts };
}

/** The term with its needs written into it. */
export function closed(term: Term): Term {
  if (!term.needs?.length) return term;
  return conditional(joinedBy("and", term.needs), term, NULL, optionalIf(true, term.shape));
}

/** Applies an operation that gives null if any operand is null, as most of FEEL's do. */
export function unlessNull(operands: readonly Term[], operate: (...present: Term[]) => Term): Term {
  if (operands.some(({ shape }) => shape.kind === "null")) return NULL;
  const present = operands.map(opened);
  const result = operate(...present.map((term) => ({ ...term, needs: undefined })));
  const needs = distinct([...present, result].flatMap((term) => term.needs ?? []));
  return needs.length === 0 ? result : { ...result, needs, constant: undefined };
}

function opened(term: Term): Term {
  if (!term.shape.optional) return term;
  const shape = optionalIf(false, term.shape);
  const needs = [...(term.needs ?? []), binary(term, "!=", NULL)];
  if (term.isPath) return { ...term, shape, needs };
  // Only a path is narrowed. The fallback is never used.
  return { ...binary(term, "??", atom(anyValueOf(shape), shape), shape), needs };
}

function anyValueOf(shape: FeelType): string {
  if (shape.optional) return "null";
  if (shape.kind === "enum") return shape.members[0]!;
  if (shape.kind !== "record") return ANY_VALUES[shape.kind] ?? "0";
  return `{ ${[...shape.fields].map(([name, field]) => `${name}: ${anyValueOf(field)}`).join(", ")} }`;
}

const ANY_VALUES: Partial<Record<FeelType["kind"], string>> = {
  Text: '""',
  Bool: "false",
  Date: '"2000-01-01"',
  Instant: '"2000-01-01T00:00:00Z"',
  Duration: "0s",
  list: "[]",
};

function distinct(terms: readonly Term[]): Term[] {
  return [...new Map(terms.map((term) => [term.text, term])).values()];
}

/** A plain `Bool` that says whether a condition, which may be null, has this value. */
export function is(wanted: boolean, condition: Term): Term {
  const { shape, needs = [], whenTrue } = condition;
  if (shape.kind === "null") return boolConstant(false);
  if (shape.kind !== "Bool") throw mismatch(shape, BOOL);
  if (wanted && whenTrue) return whenTrue;
  const plain = wanted ? condition : negated(condition);
  const test = shape.optional ? binary(condition, "==", boolConstant(wanted)) : plain;
  return needs.length === 0 ? test : joinedBy("and", [...needs, test]);
}

/** The one type of several values. Text constants take that of an enum which has them. */
export function shapeOfAll(terms: readonly Term[], preferred: FeelType = UNKNOWN): FeelType {
  const wanted = [preferred, ...terms.map(({ shape }) => shape)].find(
    ({ kind }) => kind === "enum",
  );
  return terms.map(closed).reduce((seen, term) => {
    const shape = wanted && isMember(term, wanted) ? optionalIf(false, wanted) : term.shape;
    const common = commonShape(seen, shape);
    if (!common) throw mismatch(shape, seen);
    return common.kind === "unknown" ? optionalIf(common.optional, shape) : common;
  }, UNKNOWN);
}

function isMember({ constant, shape: { kind } }: Term, shape: FeelType): boolean {
  return shape.kind === "enum" && kind === "Text" && shape.members.includes(constant as string);
}

/** The same value, written so that it has the type. It stays null if it is. */
export function converted(term: Term, to: FeelType): Term {
  const { shape: from, parts } = term;
  if (from.kind === "null" || from.kind === "unknown" || isSame(from, to)) return closed(term);
  if (from.kind === "Int" && to.kind === "Decimal") return closed(term);
  if (isMember(term, to)) {
    return { ...atom(term.constant as string, optionalIf(false, to)), constant: term.constant };
  }
  const convert = (present: Term): Term => {
    if (from.kind === "enum" && to.kind === "Text") return call("text", [present], TEXT);
    if (from.kind === "Text" && to.kind === "enum") {
      const members = to.members.map((member) => `"${member}"`).join(", ");
      throw new Untranslatable(`the value may be other than the allowed ${members}`);
    }
    const of = operand(present, LEVELS.atom);
    if (from.kind === "list" && to.kind === "list") {
      const items = parts && [...parts.values()].map((item) => converted(item, to.item));
      if (items) return listTerm(items, to.item);
      const item = converted(path("item", from.item), to.item);
      return atom(`map(${of}, item => ${item.text})`, optionalIf(false, to));
    }
    if (from.kind !== "record" || to.kind !== "record") throw mismatch(from, to);
    const fields = [...to.fields].map(([name, wanted]) => {
      const shape = from.fields.get(name);
      if (!shape) throw new Untranslatable(`${describeShape(from)} has no \`${name}\``);
      const field = parts?.get(name) ?? { ...atom(`${of}.${name}`, shape), isPath: present.isPath };
      return [name, converted(field, wanted)] as const;
    });
    return recordTerm(new Map(fields), optionalIf(false, to));
  };
  return closed(unlessNull([term], convert));
}
