import type * as syntax from "../../../../grammar/syntax/expression.js";
import { withoutNull } from "../../../values/declarations.js";
import { describeType } from "../../../values/describe-type.js";
import type { Field, Type } from "../../../values/type.js";
import { fieldsOf } from "../catalogue.js";
import { FAULTY, type CheckScope, type Typed } from "../scope.js";
import { checkExpression, expectType } from "./check-expression.js";
import { required } from "./coerce.js";
import { matchArguments, skipArguments } from "./records.js";

/** `{ ...box, seal: "S2" }` has the type of `box`. */
export function checkSpread(
  base: syntax.Expression,
  replaced: readonly syntax.Argument[],
  scope: CheckScope,
  hint: Type | undefined,
): Typed {
  const { catalogue, report } = scope;
  const of = checkExpression(base, scope, hint);
  const type = withoutNull(of.type);
  const slots = type.kind === "record" ? catalogue.get(type.name)?.slots : undefined;
  const all = type.kind === "struct" ? type.fields : slots && fieldsOf(slots);
  if (!all) {
    const message = `expected a record after \`...\`, found ${describeType(of.type)}`;
    if (of.type.kind !== "never") report.error("type-mismatch", base.span, message);
    return skipArguments(replaced, scope);
  }
  required(of, base.span, scope);
  const known = new Map(all.map((field): [string, Field] => [field.name, field]));
  const owner = { name: describeType(type), noun: "field", span: base.span } as const;
  const names = slots ?? new Set(known.keys());
  const { given, allMatched } = matchArguments(replaced, names, owner, scope);
  const fields = Array.from(given, ([name, argument]) => {
    const field = known.get(name)!;
    const declared = report.fieldNames.get(field);
    if (declared) report.refer(argument.name!.span, declared, field.type);
    if (slots) return { name, value: expectType(argument.value, field.type, scope) };
    // Nobody declared this record's type, so a field takes that of its new value.
    const typed = checkExpression(argument.value, scope, field.type);
    const changed = { name, type: typed.type };
    known.set(name, changed);
    if (declared) report.fieldNames.set(changed, declared);
    return { name, value: typed.ir };
  });
  if (!allMatched) return FAULTY;
  const result: Type = slots ? type : { kind: "struct", fields: [...known.values()] };
  return { ir: { op: "spread", of: of.ir, fields }, type: result };
}
