import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Name, Span } from "../../../../grammar/syntax/span.js";
import type { Expression } from "../../../ir/expression.js";
import { withoutNull } from "../../../values/declarations.js";
import { describeType } from "../../../values/describe-type.js";
import type { Type } from "../../../values/type.js";
import type { CatalogueEntry, Slot } from "../catalogue.js";
import { slotChoices } from "../choices.js";
import { FAULTY, type CheckScope, type Typed } from "../scope.js";
import { INT, optionalOf, UNKNOWN, widened } from "../types.js";
import { BUILTIN_NAMES } from "./builtins.js";
import { checkExpression, expectType } from "./check-expression.js";
import { memberChoices } from "./choices-in-sight.js";
import { required, requireItems } from "./coerce.js";
import { bindingOf, member, narrowed, reportUnknownMember } from "./name.js";

/** The name before a dot, unless it is a value's: `case`, an enum or a workflow. */
function qualifierOf(node: syntax.Expression, scope: CheckScope): Name | undefined {
  if (node.kind !== "field" || node.of.kind !== "name") return undefined;
  return bindingOf(node.of.name.text, scope) ? undefined : node.of.name;
}

export function checkField(node: syntax.ExpressionOf<"field">, scope: CheckScope): Typed {
  const { catalogue, context } = scope;
  const qualifier = qualifierOf(node, scope);
  if (qualifier?.text === "case" && context.facts) return checkFact(node.name, node.span, scope);
  if (qualifier && catalogue.get(qualifier.text)?.node.kind === "enum") {
    catalogue.find(qualifier, "enum");
    scope.report.probeAt(node.name)?.offer(memberChoices(qualifier.text, scope));
    return catalogue.hasMember(qualifier.text, node.name.text)
      ? member(node.name, qualifier.text, scope)
      : reportUnknownMember(node.name, qualifier.text, scope);
  }

  const of = checkExpression(node.of, scope);
  const type = fieldType(withoutNull(of.type), node.name, scope);
  if (type === UNKNOWN) return FAULTY;
  const inChain = of.inChain !== undefined && of.inChain.kind !== "optional";
  if (!node.optional && !inChain) {
    required(of, node.of.span, scope, "test it with `!= null` first, or write `?.`");
  }
  // `process` is a record only to the checker, so its field is taken out here.
  const known = of.ir.op === "record" && of.ir.fields.length === 1 ? of.ir.fields[0] : undefined;
  const ir: Expression = known?.value ?? { op: "field", of: of.ir, name: node.name.text };
  const stopsAtNull = of.type.kind === "optional" && (node.optional || inChain);
  const typed = along({ ir, type }, of, `.${node.name.text}`, stopsAtNull, scope);
  if (typed.type !== type) scope.report.noteType(node.name, typed.type);
  return typed;
}

export function checkIndex(node: syntax.ExpressionOf<"index">, scope: CheckScope): Typed {
  const of = checkExpression(node.of, scope);
  const item = requireItems({ ...of, type: of.inChain ?? of.type }, node.of.span, scope);
  const index = expectType(node.index, INT, scope);
  const key = node.index.kind === "integer" ? `[${node.index.digits}]` : undefined;
  const typed = { ir: { op: "index", of: of.ir, index }, type: optionalOf(widened(item)) } as const;
  return along(typed, of, key, of.inChain !== undefined, scope);
}

/** One more step along a path. */
function along(
  { ir, type }: Typed,
  of: Typed,
  key: string | undefined,
  stopsAtNull: boolean,
  scope: CheckScope,
): Typed {
  const paths =
    of.paths && key !== undefined ? [...of.paths, `${of.paths.at(-1)}${key}`] : undefined;
  const typed = stopsAtNull ? { ir, type: optionalOf(type), inChain: type } : { ir, type };
  return narrowed({ ...typed, paths }, scope);
}

function fieldType(of: Type, name: Name, { catalogue, report }: CheckScope): Type {
  if (of.kind === "never") return of;
  const slots = of.kind === "record" ? catalogue.get(of.name)?.slots : undefined;
  const slot = slots?.get(name.text);
  const fields = of.kind === "struct" ? of.fields : [];
  const field = slot?.field ?? fields.find((candidate) => candidate.name === name.text);
  if (field) {
    const declared = report.fieldNames.get(field);
    if (declared) report.refer(name.span, declared, field.type);
    else report.noteType(name, field.type, { builtIn: true });
    return widened(field.type);
  }
  report
    .probeAt(name)
    ?.offer([
      ...slotChoices(slots),
      ...fields.map((other) => ({ ...other, kind: "field" as const })),
    ]);
  const hint =
    of.kind === "list"
      ? "it is a list: use a function such as `count`, `map` or `find`"
      : !slots && of.kind !== "struct" && BUILTIN_NAMES.includes(name.text)
        ? `it is a function: write \`${name.text}(…)\``
        : report.didYouMean(name.text, () => slots?.keys() ?? fields.map((other) => other.name));
  report.error(
    "unknown-field",
    name.span,
    `${describeType(of)} has no field \`${name.text}\``,
    hint,
  );
  return UNKNOWN;
}

function checkFact(name: Name, use: Span, scope: CheckScope): Typed {
  scope.report.probeAt(name)?.only((fact) => scope.context.facts?.mayRead?.(fact) ?? true);
  const slot = findFact(name, scope.context.facts?.entry, scope);
  if (!slot) return FAULTY;
  scope.context.facts?.read?.(name, use);
  const ir: Expression = { op: "fact", name: name.text };
  const typed = narrowed({ ir, type: slot.field.type, paths: [`case.${name.text}`] }, scope);
  if (typed.type !== slot.field.type) scope.report.noteType(name, typed.type);
  return typed;
}

/** Reports it if the case has no such fact. */
export function findFact(
  { text, span }: Name,
  entry: CatalogueEntry<"case"> | undefined,
  { report }: Pick<CheckScope, "report">,
): Slot | undefined {
  const slot = entry?.slots.get(text);
  if (slot) report.refer(span, slot.node.name.span, slot.field.type);
  else if (entry) {
    report.probeAt({ text })?.offer(slotChoices(entry.slots));
    const hint = report.didYouMean(text, () => entry.slots.keys());
    report.error("unknown-fact", span, `${entry.name} has no fact \`${text}\``, hint);
  }
  return slot;
}
