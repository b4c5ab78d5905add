import type { Name } from "../../../../grammar/syntax/span.js";
import { withoutNull } from "../../../values/declarations.js";
import type { Type } from "../../../values/type.js";
import { isKind } from "../catalogue.js";
import { useConst } from "../definitions/named-constant.js";
import { pathOf } from "../knowledge.js";
import type { Binding } from "../names.js";
import { FAULTY, literal, type CheckScope, type Typed } from "../scope.js";
import { INSTANT, UNKNOWN } from "../types.js";
import { series, ticked } from "../wording.js";
import { choicesInSight } from "./choices-in-sight.js";

const IN_SCENARIOS = "it belongs in a scenario's `expect`";
const IN_FAILURE = "it belongs in a step's `on failure` block";

/** Names that mean something only in some places, and where. */
const HOMES = new Map([
  ["case", "pass the facts that are needed as arguments"],
  ["process", "it belongs in a process's rules"],
  ["it", "it belongs in `where`, and in a review's `ensure`"],
  ["result", "it belongs in the `ensure` of a skill that has a result"],
  ["today", "write `date(now, zone)`"],
  ["error", IN_FAILURE],
  ["errorCode", IN_FAILURE],
  ["attempt", "it belongs in a scenario's `stub`"],
  ["alerts", IN_SCENARIOS],
  ["dispatch", IN_SCENARIOS],
]);

/** The innermost value of that name: a step, or else a parameter, a `let` or an item. */
export function bindingOf(text: string, { names, known }: CheckScope): Binding | undefined {
  const [local, step] = [names.get(text), known.step(text)];
  return local && step && step.id > local.id ? step : (local ?? step);
}

export function checkName(name: Name, scope: CheckScope, hint: Type | undefined): Typed {
  const { catalogue, context } = scope;
  const { text, span } = name;
  const wanted = hint && withoutNull(hint);
  const binding = bindingOf(text, scope);
  scope.report.probeAt(name)?.offer(choicesInSight(wanted, scope));
  if (wanted?.kind === "enum" && catalogue.hasMember(wanted.name, text)) {
    // A value of the same name wins only if it could be what is meant.
    const own = binding && withoutNull(binding.type);
    if (own?.kind !== "enum" || own.name !== wanted.name) return member(name, wanted.name, scope);
  }
  if (binding) {
    const paths = [pathOf(binding)];
    const typed = narrowed(
      { ir: { op: "name", name: binding.name }, type: binding.type, paths },
      scope,
    );
    scope.report.refer(span, binding.declared, typed.type);
    return typed;
  }
  if (text === "now") {
    scope.unit.now ??= { span };
    return { ir: { op: "now" }, type: INSTANT };
  }
  if (text === "case" && context.facts) return wholeCase(name, scope);
  const builtIn = context.values?.get(text);
  if (builtIn) scope.report.noteType(name, builtIn.type, { builtIn: true });
  return builtIn ?? unbound(name, wanted, scope);
}

export function narrowed(typed: Typed, { known }: CheckScope): Typed {
  const path = typed.paths?.at(-1);
  if (typed.type.kind !== "optional" || path === undefined || !known.isPresent(path)) return typed;
  return { ir: typed.ir, type: typed.type.inner, paths: typed.paths };
}

export function member({ text, span }: Name, enumName: string, scope: CheckScope): Typed {
  const type: Type = { kind: "enum", name: enumName };
  const declared = scope.catalogue.get(enumName)?.members.get(text);
  if (declared) scope.report.refer(span, declared.name.span, type);
  return literal(text, type);
}

export function reportUnknownMember(
  { text, span }: Name,
  enumName: string,
  scope: CheckScope,
): Typed {
  const { catalogue, report } = scope;
  const members = () => catalogue.membersOf(enumName);
  const [first, second, third, more] = members();
  const some = ticked([first, second, third].filter((one) => one !== undefined));
  const listed = `its members are ${more === undefined ? series(some, "and") : `${some.join(", ")}, …`}`;
  const hint = report.didYouMean(text, () => [...members(), ...namesInSight(scope)]) ?? listed;
  report.error("unknown-member", span, `${enumName} has no member \`${text}\``, hint);
  return FAULTY;
}

function wholeCase({ span }: Name, { context, report }: CheckScope): Typed {
  const entry = context.facts?.entry;
  if (!context.facts?.whole) {
    report.error("whole-case", span, "`case` cannot be used whole", "name one fact: `case.name`");
    return FAULTY;
  }
  if (!entry) return FAULTY;
  const fields = [...entry.slots.keys()].map((name) => ({
    name,
    value: { op: "fact", name } as const,
  }));
  return { ir: { op: "record", fields }, type: { kind: "record", name: entry.name } };
}

function unbound(name: Name, wanted: Type | undefined, scope: CheckScope): Typed {
  const { catalogue, context, report } = scope;
  const { text, span } = name;
  const enums = catalogue.enumsWith(text);
  const [first, second] = enums;
  if (context.explain?.(name) || catalogue.isBroken(text)) return FAULTY;
  const entry = catalogue.get(text);
  if (entry && isKind(entry, ["const"])) return narrowed(useConst(entry, name, scope), scope);
  if (wanted?.kind === "enum" && !HOMES.has(text)) {
    return reportUnknownMember(name, wanted.name, scope);
  }
  if (first && !second) return member(name, first.name, scope);
  if (first && second) {
    if (wanted === UNKNOWN) return FAULTY;
    const message = `\`${text}\` is a member of both ${first.name} and ${second.name}`;
    report.error("ambiguous-member", span, message, `say which: \`${first.name}.${text}\``);
    return FAULTY;
  }

  const home = HOMES.get(text);
  const callee = entry?.node.kind;
  if (home) {
    const message = `there is no \`${text}\` here, in ${context.description}`;
    report.error("not-available", span, message, home);
  } else if (context.facts?.entry?.slots.has(text)) {
    const message = `there is no value called \`${text}\``;
    report.error("unknown-name", span, message, report.meant(`case.${text}`));
  } else if (callee === "function" || callee === "decision" || callee === "table") {
    report.error("wrong-kind", span, `\`${text}\` is a ${callee}`, `call it: \`${text}(…)\``);
  } else if (wanted !== UNKNOWN || !/^\p{Lu}/u.test(text)) {
    // With a capital, it may be a member of the very type that could not be found.
    catalogue.reportMissing(name, "value", () => [
      ...namesInSight(scope),
      ...catalogue.allMembers(),
    ]);
  }
  return FAULTY;
}

function namesInSight({ catalogue, names, known, context }: CheckScope): string[] {
  const constants = catalogue.all("const").map(({ name }) => name);
  const always = ["now", "true", "false", "null", ...(context.facts ? ["case"] : [])];
  return [
    ...names.all(),
    ...known.stepNames(),
    ...(context.values?.keys() ?? []),
    ...constants,
    ...always,
  ];
}
