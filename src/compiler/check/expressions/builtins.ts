import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { BuiltinName, Expression } from "../../../ir/expression.js";
import { IR_FORMAT } from "../../../ir/definition.js";
import { EvaluationError } from "../../../rules/evaluation-error.js";
import { link } from "../../../rules/link.js";
import { pureScope } from "../../../rules/scope.js";
import { describeType } from "../../../values/describe-type.js";
import { lazy } from "../../../values/per-type.js";
import type { ScalarKind, Type } from "../../../values/type.js";
import type { Value } from "../../../values/value.js";
import { fit } from "../fit.js";
import { FAULTY, type CheckScope, type Typed } from "../scope.js";
import {
  BOOL,
  CODE,
  DATE,
  DECIMAL,
  DURATION,
  INSTANT,
  INT,
  isOneOf,
  listOf,
  NUMBERS,
} from "../types.js";
import { optionalOf, SUMMABLE, TEXT, widened } from "../types.js";
import { checkCalendarName } from "./calendars.js";
import { checkExpression } from "./check-expression.js";
import { coerce, requireKind } from "./coerce.js";
import { checkListFunction, isListFunction, LIST_FUNCTIONS } from "./list-functions.js";
import { matchArguments, reportMissing, skipArguments } from "./records.js";

interface Parameter {
  readonly name: string;
  /** One type, a choice of kinds, or anything at all. */
  readonly takes?: Type | readonly ScalarKind[];
  readonly fallback?: Value;
  /** A good value, which lets each literal argument be tried out on its own. */
  readonly sample?: Value;
}

interface Signature {
  readonly parameters: readonly Parameter[];
  readonly result: (first: Type) => Type;
  /** The name of a calendar follows its parameters. */
  readonly takesCalendar?: true;
}

const text = { name: "text", takes: TEXT, sample: "" };
const pattern = { name: "pattern", takes: TEXT, sample: "" };
const zone = { name: "zone", takes: TEXT, sample: "UTC" };
const date = { name: "date", takes: DATE, sample: "2030-01-01" };
const instant = { name: "instant", takes: INSTANT, sample: "2030-01-01T00:00:00Z" };
const locale = { name: "locale", takes: TEXT, sample: "en" };
const amount = { name: "x", takes: DECIMAL, sample: "0" };
const separator = { name: "separator", takes: TEXT };
const count = { name: "n", takes: INT };
const number = { name: "x", takes: NUMBERS };
const numeral = { name: "x", takes: [...NUMBERS, "Text", "Code"] } as const;

function gives(result: Type, ...parameters: Parameter[]): Signature {
  return { parameters, result: () => result };
}

function givesByCalendar(result: Type, ...parameters: Parameter[]): Signature {
  return { ...gives(result, ...parameters), takesCalendar: true };
}

function fromAndTo(takes: Type): Parameter[] {
  return ["from", "to"].map((name) => ({ name, takes }));
}

/** Reading a number from text may fail. */
function converts(result: Type): Signature {
  const isText = (first: Type) => isOneOf(first, ["Text", "Code"]);
  return {
    parameters: [numeral],
    result: (first) => (isText(first) ? optionalOf(result) : result),
  };
}

const SIGNATURES = new Map<string, Signature>(
  Object.entries({
    range: gives(listOf(INT), { name: "a", takes: INT }, { name: "b", takes: INT }),
    round: { parameters: [number, { name: "places", takes: INT, fallback: 0 }], result: (x) => x },
    floor: gives(INT, number),
    ceil: gives(INT, number),
    abs: { parameters: [{ name: "x", takes: SUMMABLE }], result: (x) => x },
    lower: gives(TEXT, text),
    upper: gives(TEXT, text),
    trim: gives(TEXT, text),
    contains: gives(BOOL, text, { name: "part", takes: TEXT }),
    startsWith: gives(BOOL, text, { name: "prefix", takes: TEXT }),
    matches: gives(BOOL, text, pattern),
    extract: gives(optionalOf(TEXT), text, pattern),
    join: gives(TEXT, { name: "texts", takes: listOf(TEXT) }, separator),
    split: gives(listOf(TEXT), text, separator),
    replace: gives(TEXT, text, { name: "old", takes: TEXT }, { name: "new", takes: TEXT }),
    substring: gives(TEXT, text, ...fromAndTo(INT)),
    length: gives(INT, text),
    addDays: gives(DATE, date, count),
    addMonths: gives(DATE, date, count),
    daysBetween: gives(INT, ...fromAndTo(DATE)),
    weekday: gives(INT, date),
    year: gives(INT, date),
    month: gives(INT, date),
    day: gives(INT, date),
    formatDate: gives(TEXT, date, pattern),
    formatInstant: gives(TEXT, instant, pattern, zone),
    formatNumber: gives(TEXT, amount, locale),
    formatMoney: gives(TEXT, amount, { name: "currency", takes: TEXT, sample: "USD" }, locale),
    text: gives(TEXT, { name: "x" }),
    code: gives(CODE, { name: "text", takes: ["Text", "Code", "Int"] }),
    int: converts(INT),
    decimal: converts(DECIMAL),
    date: gives(DATE, instant, zone),
    instant: gives(INSTANT, date, { name: "time", takes: TEXT, sample: "12:00" }, zone),
    addWorkingTime: givesByCalendar(INSTANT, instant, { name: "duration", takes: DURATION }),
    workingTime: givesByCalendar(DURATION, ...fromAndTo(INSTANT)),
    addWorkingDays: givesByCalendar(DATE, date, count),
    workingDays: givesByCalendar(INT, ...fromAndTo(DATE)),
    isOpen: givesByCalendar(BOOL, instant),
    isContainerNo: gives(BOOL, text),
  } satisfies Partial<Record<BuiltinName, Signature>>),
);

export const BUILTIN_NAMES = [...LIST_FUNCTIONS, ...SIGNATURES.keys()];

/** Undefined if there is no such built-in function. */
export function checkBuiltin(call: syntax.Call, scope: CheckScope, hint?: Type): Typed | undefined {
  if (isListFunction(call.name.text)) return checkListFunction(call.name.text, call, scope, hint);
  const signature = SIGNATURES.get(call.name.text);
  if (!signature) return undefined;
  const name = call.name.text as BuiltinName;
  const { parameters, takesCalendar } = signature;
  const names = parameters
    .map((parameter) => parameter.name)
    .concat(takesCalendar ? "calendar" : []);
  const optional = parameters.filter(({ fallback }) => fallback !== undefined).length;
  const nodes = builtinArguments(call, names, names.length - optional, scope);
  if (!nodes) return FAULTY;

  const args = parameters.map((parameter, index): Typed => {
    const node = nodes[index];
    if (!node) return { ir: { op: "literal", value: parameter.fallback ?? null }, type: INT };
    const typed = checkArgument(node, parameter, name, scope);
    if (index > 0 && parameter.sample !== undefined && ["text", "name"].includes(node.kind)) {
      tryOut(
        name,
        parameters.map((other) => (other === parameter ? typed.ir : sampleOf(other))),
        node,
        scope,
      );
    }
    return typed;
  });
  const type = widened(args[0]?.type ?? TEXT);
  const ir: Expression = { op: "builtin", name, args: args.map((arg) => arg.ir), type };
  if (!takesCalendar) return { ir, type: signature.result(type) };
  const calendar = checkCalendarName(nodes.at(-1)!, scope);
  return calendar ? { ir: { ...ir, calendar }, type: signature.result(type) } : FAULTY;
}

/** The arguments in the order of the parameters, or undefined if they do not match them. */
export function builtinArguments(
  { name, args }: syntax.Call,
  parameters: readonly string[],
  required: number,
  scope: CheckScope,
): (syntax.Expression | undefined)[] | undefined {
  const owner = { name: `\`${name.text}\``, noun: "parameter", span: name.span } as const;
  const { given, allMatched } = matchArguments(args, new Set(parameters), owner, scope);
  if (!allMatched) return undefined;
  const missing = parameters.slice(0, required).filter((parameter) => !given.has(parameter));
  reportMissing(missing, owner, scope);
  // A call that is being typed has its first arguments only.
  if (missing.length > 0 && scope.report.probe) skipArguments(args, scope);
  return missing.length > 0
    ? undefined
    : parameters.map((parameter) => given.get(parameter)?.value);
}

/** For a list that is not of the kind that the function takes. */
const ADVICE_ON_LISTS: Partial<Record<BuiltinName, string>> = {
  length: "count the items of a list with `count(list)`",
  contains: "look in a list with `item in list`",
  join: "make each item text first: `map(list, item => text(item))`",
};

function checkArgument(
  node: syntax.Expression,
  { takes }: Parameter,
  name: BuiltinName,
  scope: CheckScope,
): Typed {
  if (takes && "kind" in takes) {
    const given = checkExpression(node, scope, takes);
    const advice = given.type.kind === "list" ? ADVICE_ON_LISTS[name] : undefined;
    if (!advice || fit(given.type, takes, scope))
      return { ir: coerce(given, takes, node.span, scope), type: takes };
    const message = `expected ${describeType(takes)}, found ${describeType(given.type)}`;
    scope.report.error("type-mismatch", node.span, message, advice);
    return FAULTY;
  }
  const typed = checkExpression(node, scope, TEXT);
  return takes ? requireKind(typed, takes, node.span, scope) : typed;
}

function sampleOf({ sample }: Parameter): Expression {
  return { op: "literal", value: sample ?? null };
}

const emptyProgram = lazy(() => link({ format: IR_FORMAT, definitions: [] }));

/** Finds a bad pattern, zone or time of day now, rather than in a running case. */
function tryOut(
  name: BuiltinName,
  args: Expression[],
  node: syntax.Expression,
  scope: CheckScope,
): void {
  if (args.some((arg) => arg.op !== "literal" || arg.value === null)) return;
  try {
    emptyProgram().evaluate({ op: "builtin", name, args, type: TEXT }, pureScope(0));
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    scope.report.error("invalid-literal", node.span, error.message);
  }
}
