import type { Span } from "../../../../grammar/syntax/span.js";
import type { Expression } from "../../../ir/expression.js";
import { toCode } from "../../../values/code.js";
import { withoutNull } from "../../../values/declarations.js";
import { describeType } from "../../../values/describe-type.js";
import type { ScalarKind, Type } from "../../../values/type.js";
import type { Slot } from "../catalogue.js";
import { fit } from "../fit.js";
import { FAULTY, type CheckScope, type Typed } from "../scope.js";
import { isOneOf, UNKNOWN } from "../types.js";
import { series } from "../wording.js";

const CONVERSIONS = new Map([
  ["Text to Code", "make one with `code(…)`"],
  ["Decimal to Int", "use `floor(…)` or `ceil(…)`"],
  ["Text to Int", "`int(…)` reads a whole number from text"],
  ["Text to Decimal", "`decimal(…)` reads a number from text"],
  ["Int to Duration", "a duration has a unit: `90s`, `15m`, `2h` or `7d`"],
  ["Instant to Date", "use `date(instant, zone)`"],
  ["Date to Instant", 'use `instant(date, "17:00", zone)`'],
]);

/** The value as one of type `to`, or else an error at `span`. */
export function coerce(
  typed: Typed,
  to: Type,
  span: Span,
  scope: CheckScope,
  comparing = false,
): Expression {
  const { catalogue, report, unit } = scope;
  unit.faulty ||= to === UNKNOWN;
  const onDefault = ({ fallback }: Slot) => fallback && unit.uses.set(fallback.unit, span);
  const how = fit(typed.type, to, { catalogue, comparing, onDefault });
  if (how) return how === "same" ? typed.ir : converted(typed.ir, typed.type, to);

  const present = withoutNull(typed.type);
  if (present.kind !== "never" && fit(present, to, { catalogue, comparing })) {
    reportOptional(typed, span, scope);
  } else {
    const { kind } = withoutNull(to);
    const hint =
      CONVERSIONS.get(`${present.kind} to ${kind}`) ??
      (kind === "Text" && present.kind !== "never" ? "write it as text with `text(…)`" : undefined);
    const message = `expected ${describeType(to)}, found ${describeType(typed.type)}`;
    report.error("type-mismatch", span, message, hint);
  }
  return typed.ir;
}

/** Literals are converted now, so that the common cases cost nothing at run time. */
function converted(of: Expression, from: Type, to: Type): Expression {
  const [source, target] = [withoutNull(from), withoutNull(to)];
  if (of.op === "list" && source.kind === "list" && target.kind === "list") {
    return { op: "list", items: of.items.map((item) => converted(item, source.item, target.item)) };
  }
  if (of.op !== "literal" || typeof of.value === "boolean") return { op: "convert", of, from, to };
  // A `const` may not have its value yet.
  if (of.constant !== undefined) return { op: "convert", of, from, to };
  if (of.value === null) return of;
  if (typeof of.value === "object") return { op: "convert", of, from, to };
  return { op: "literal", value: typeof of.value === "number" ? `${of.value}` : toCode(of.value) };
}

/** Reports a value that may be null, and goes on as if it were not. */
export function required(typed: Typed, span: Span, scope: CheckScope, hint?: string): Typed {
  if (typed.type.kind !== "optional") return typed;
  reportOptional(typed, span, scope, hint);
  return { ir: typed.ir, type: typed.type.inner };
}

/** A value of one of these kinds, or else an error and a faulty one. */
export function requireKind(
  typed: Typed,
  kinds: readonly ScalarKind[],
  span: Span,
  scope: CheckScope,
): Typed {
  if (typed.type.kind === "never") return typed;
  if (isOneOf(withoutNull(typed.type), kinds)) return required(typed, span, scope);
  const message = `expected ${series(kinds, "or")}, found ${describeType(typed.type)}`;
  const hint = kinds.includes("Duration")
    ? CONVERSIONS.get(`${typed.type.kind} to Duration`)
    : undefined;
  scope.report.error("type-mismatch", span, message, hint);
  return FAULTY;
}

/** The type of a list's items, or else an error. */
export function requireItems(typed: Typed, span: Span, scope: CheckScope): Type {
  const list = withoutNull(typed.type);
  if (typed.type.kind === "never") return typed.type;
  if (list.kind === "list") {
    required(typed, span, scope);
    return list.item;
  }
  scope.report.error("type-mismatch", span, `expected a list, found ${describeType(typed.type)}`);
  return UNKNOWN;
}

function reportOptional(typed: Typed, span: Span, { report }: CheckScope, hint?: string): void {
  const what = report.quote(span) ?? "this";
  const [root = ""] = typed.paths ?? [];
  const changing = /^case\.\d/.test(root) ? "a flow's parameter" : "a fact";
  const test = root.startsWith("case.")
    ? `test it with \`!= null\` (a test of ${changing} lasts until the next step or \`set\`)`
    : typed.paths
      ? "test it with `!= null` first"
      : "name it with `let` and test that with `!= null`";
  const help = hint ?? `${test}, or give a fallback with \`??\``;
  report.error("may-be-null", span, `${what} may be null here`, help);
}
