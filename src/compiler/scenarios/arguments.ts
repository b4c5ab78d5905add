import type { Call } from "../../../grammar/syntax/expression.js";
import type { RecordExpression } from "../../ir/expression.js";
import type { Type } from "../../values/type.js";
import { expectType } from "../check/expressions/check-expression.js";
import { matchArguments, reportMissing } from "../check/expressions/records.js";
import type { CheckScope } from "../check/scope.js";

/** The arguments that were given for parameters that no file declares, in the order of those. */
export function checkArgumentsOf(
  { name, args }: Call,
  parameters: Readonly<Record<string, Type>>,
  scope: CheckScope,
): RecordExpression {
  const owner = { name: name.text, noun: "parameter", span: name.span } as const;
  const { given, allMatched } = matchArguments(
    args,
    new Set(Object.keys(parameters)),
    owner,
    scope,
  );
  const missing: string[] = [];
  const fields = Object.entries(parameters).flatMap(([name, type]) => {
    const argument = given.get(name);
    if (!argument && type.kind !== "optional") missing.push(name);
    return argument ? [{ name, value: expectType(argument.value, type, scope) }] : [];
  });
  if (allMatched) reportMissing(missing, owner, scope);
  return { op: "record", fields };
}
