import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Span } from "../../../../grammar/syntax/span.js";
import type { Expression, RecordExpression } from "../../../ir/expression.js";
import { withoutNull } from "../../../values/declarations.js";
import type { Field, Type } from "../../../values/type.js";
import { type Choice, Probe } from "../../probe.js";
import type { Slots } from "../catalogue.js";
import { plainChoices, slotChoices } from "../choices.js";
import { FAULTY, type CheckScope, type Typed } from "../scope.js";
import { UNKNOWN } from "../types.js";
import { counted, series, ticked } from "../wording.js";
import { checkExpression, expectType } from "./check-expression.js";

/** A record literal takes the expected type, or else a structural one. */
export function checkRecord(
  node: syntax.ExpressionOf<"record">,
  scope: CheckScope,
  hint?: Type,
): Typed {
  const wanted = hint && withoutNull(hint);
  if (wanted === UNKNOWN) return skipArguments(node.fields, scope);
  const entry = wanted?.kind === "record" ? scope.catalogue.get(wanted.name) : undefined;
  if (wanted && entry) {
    const owner = { name: entry.name, noun: "field", span: node.span } as const;
    return { ir: fillSlots(node.fields, entry.slots, owner, scope), type: wanted };
  }

  const hints = new Map(wanted?.kind === "struct" ? wanted.fields.map(toPair) : []);
  const owner = { name: "this record", noun: "field", span: node.span } as const;
  const names = new Set(node.fields.map((field) => field.name?.text ?? ""));
  for (const { name } of node.fields) {
    const others = () => [...hints.keys()].filter((other) => !names.has(other));
    scope.report.probeAt(name!)?.offer(plainChoices(others(), "label"));
  }
  const given = [...matchArguments(node.fields, names, owner, scope).given].map(
    ([name, field]) => ({
      name,
      label: field.name!,
      ...checkExpression(field.value, scope, hints.get(name)?.type),
    }),
  );
  if (given.some(({ type }) => type === UNKNOWN)) return FAULTY;
  const fields = given.map(({ name, label, type }) => {
    const field = { name, type };
    const expected = hints.get(name);
    const declared = expected && scope.report.fieldNames.get(expected);
    if (declared) scope.report.refer(label.span, declared, expected.type);
    scope.report.fieldNames.set(field, declared ?? label.span);
    return field;
  });
  return {
    ir: { op: "record", fields: given.map(({ name, ir }) => ({ name, value: ir })) },
    type: { kind: "struct", fields },
  };
}

function toPair(field: Field): [string, Field] {
  return [field.name, field];
}

/** What takes the arguments, as an error speaks of it. */
export interface Owner {
  readonly name: string;
  readonly noun: "field" | "parameter";
  /** Where to report what is missing. */
  readonly span: Span;
}

/** The arguments of a call. With no `slots`, its name had an error. */
export function checkArguments(
  { name, args }: syntax.Call,
  slots: Slots | undefined,
  noun: Owner["noun"],
  scope: CheckScope,
): RecordExpression {
  if (slots) return fillSlots(args, slots, { name: name.text, noun, span: name.span }, scope);
  skipArguments(args, scope);
  return { op: "record", fields: [] };
}

/** Looks for the errors within arguments that have nothing to be checked against. */
export function skipArguments(args: readonly syntax.Argument[], scope: CheckScope): Typed {
  for (const { value } of args) checkExpression(value, scope, UNKNOWN);
  return FAULTY;
}

function fillSlots(
  args: readonly syntax.Argument[],
  slots: Slots,
  owner: Owner,
  scope: CheckScope,
): RecordExpression {
  const { given, allMatched } = matchArguments(args, slots, owner, scope);
  if (!scope.catalogue.growth.allows("left out", slots.size - given.size, owner.span)) {
    scope.unit.faulty = true;
    return { op: "record", fields: [] };
  }
  const missing: string[] = [];
  const fields = Array.from(slots, ([name, { node, field, fallback }]) => {
    const argument = given.get(name);
    if (argument?.name) scope.report.refer(argument.name.span, node.name.span, field.type);
    if (argument) return { name, value: expectType(argument.value, field.type, scope) };
    if (fallback) scope.unit.uses.set(fallback.unit, owner.span);
    else if (field.type.kind !== "optional" && field.type !== UNKNOWN) missing.push(name);
    return { name, value: fallback?.ir ?? NO_VALUE };
  });
  // An argument that matched nothing is most likely the one that is missing.
  if (allMatched) reportMissing(missing, owner, scope);
  return { op: "record", fields };
}

const NO_VALUE: Expression = { op: "literal", value: null };

export function reportMissing(
  missing: readonly string[],
  owner: Owner,
  { report }: CheckScope,
): void {
  if (missing.length === 0) return;
  const code = owner.noun === "field" ? "missing-field" : "missing-argument";
  report.error(code, owner.span, `${owner.name} needs ${series(ticked(missing), "and")}`);
}

function labelChoices(
  names: ReadonlySet<string> | Slots,
  args: readonly syntax.Argument[],
): Choice[] {
  const all = "get" in names ? slotChoices(names) : plainChoices(names, "label");
  return all
    .filter(({ name }) => name !== Probe.NAME && !args.some((given) => given.name?.text === name))
    .map((choice) => ({ ...choice, kind: "label", expected: "get" in names }));
}

/** Pairs positional and named arguments with the names that they are for. */
export function matchArguments(
  args: readonly syntax.Argument[],
  names: ReadonlySet<string> | Slots,
  owner: Owner,
  scope: CheckScope,
): { given: Map<string, syntax.Argument>; allMatched: boolean } {
  const { report } = scope;
  const given = new Map<string, syntax.Argument>();
  const positions = names.keys();
  for (const argument of args) {
    const typed = argument.name ?? (argument.value.kind === "name" && argument.value.name);
    if (typed) report.probeAt(typed)?.offer(labelChoices(names, args));
    const name = argument.name?.text ?? positions.next().value;
    const { span } = argument.name ?? argument;
    if (name === undefined) {
      const message = `${owner.name} has only ${counted(names.size, owner.noun)}`;
      report.error("too-many-arguments", span, message);
    } else if (!names.has(name)) {
      const message = `${owner.name} has no ${owner.noun} \`${name}\``;
      report.error(
        `unknown-${owner.noun}`,
        span,
        message,
        report.didYouMean(name, () => names.keys()),
      );
    } else if (given.has(name)) {
      report.error("duplicate-argument", span, `\`${name}\` is given twice`);
    } else {
      given.set(name, argument);
      continue;
    }
    skipArguments([argument], scope);
  }
  return { given, allMatched: given.size === args.length };
}
