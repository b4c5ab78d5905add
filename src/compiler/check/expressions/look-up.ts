import type * as syntax from "../../../../grammar/syntax/expression.js";
import { describeRange } from "../../../ir/reference-table.js";
import { withoutNull } from "../../../values/declarations.js";
import type { CatalogueEntry } from "../catalogue.js";
import { loweredRange } from "../definitions/table.js";
import type { CheckScope, Typed } from "../scope.js";
import { optionalOf, UNKNOWN } from "../types.js";
import { noteTable } from "../unit.js";
import { counted } from "../wording.js";
import { expectType } from "./check-expression.js";
import { skipArguments } from "./records.js";

/** `Tariff(lane, size, day)`: the key's fields and then a value for each range, by position. */
export function checkLookUp(
  entry: CatalogueEntry<"table">,
  call: syntax.Call,
  scope: CheckScope,
): Typed {
  const { name, node, slots } = entry;
  const { report, unit } = scope;
  const { span } = call.name;
  report.refer(span, node.name.span);
  noteTable(unit, name, { span });

  const typeOf = (field: string) => withoutNull(slots.get(field)?.field.type ?? UNKNOWN);
  const parameters = [
    ...node.key.map(({ text }) => ({ label: text, type: typeOf(text) })),
    ...node.ranges.map((range) => ({
      label: `a value in ${describeRange(loweredRange(range))}`,
      type: typeOf(range.from.field.text),
    })),
  ];
  const usage = `write \`${name}(${parameters.map(({ label }) => label).join(", ")})\``;
  const named = call.args.find((argument) => argument.name)?.name;
  if (named) {
    report.error("invalid-look-up", named.span, "a look-up takes its values by position", usage);
  } else if (call.args.length !== parameters.length) {
    const code = call.args.length < parameters.length ? "missing-argument" : "too-many-arguments";
    const message = `${name} takes ${counted(parameters.length, "value")}, not ${call.args.length}`;
    report.error(code, span, message, usage);
  } else {
    const args = call.args.map(({ value }, at) => expectType(value, parameters[at]!.type, scope));
    return { ir: { op: "lookUp", name, args }, type: optionalOf({ kind: "record", name }) };
  }
  return skipArguments(call.args, scope);
}
