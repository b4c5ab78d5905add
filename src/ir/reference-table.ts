import { withoutNull } from "../values/declarations.js";
import type { Field, Type } from "../values/type.js";
import type { Value } from "../values/value.js";
import type { ReferenceTable, TableRange } from "./definition.js";

/** That of the value which a look-up gives for the range. */
export function rangeTypeOf({ fields }: ReferenceTable, { from }: TableRange): Type {
  return withoutNull(fields.find(({ name }) => name === from.field)!.type);
}

/** What a look-up takes, in order. A range is named as it is written: `[validFrom..validTo]`. */
export function lookUpParameters(table: ReferenceTable): Field[] {
  const typeOf = (name: string) => table.fields.find((field) => field.name === name)!.type;
  return [
    ...table.key.map((name) => ({ name, type: typeOf(name) })),
    ...table.ranges.map((range) => ({
      name: describeRange(range),
      type: rangeTypeOf(table, range),
    })),
  ];
}

export function describeRange({ from, to }: TableRange): string {
  return `${from.included ? "[" : "("}${from.field}..${to.field}${to.included ? "]" : ")"}`;
}

/** As it would be written: `Tariff("VNSGN", D40, "2030-02-01", 18.5)`. */
export function describeLookUp(table: ReferenceTable, values: readonly Value[]): string {
  const written = lookUpParameters(table).map(({ type: { kind } }, at) =>
    kind === "enum" || kind === "Decimal" ? (values[at] as string) : JSON.stringify(values[at]),
  );
  return `${table.name}(${written.join(", ")})`;
}
