import { toCode } from "../values/code.js";
import { fieldsOf, isShaped, withoutNull, type Declarations } from "../values/declarations.js";
import { fieldOf, setField } from "../values/fields.js";
import { lazy } from "../values/per-type.js";
import type { Type } from "../values/type.js";
import type { Value } from "../values/value.js";
import { asFields, asInt, asList, asText } from "./expect.js";

type Converter = (value: Value) => Value;

export function converterOf(from: Type, to: Type, declarations: Declarations): Converter {
  const convert = presentConverter(withoutNull(from), withoutNull(to), declarations);
  return (value) => (value === null ? null : convert(value));
}

function presentConverter(from: Type, to: Type, declarations: Declarations): Converter {
  if (from.kind === "Int" && to.kind === "Decimal") return (value) => String(asInt(value));
  if (from.kind === "Text" && to.kind === "Code") return (value) => toCode(asText(value));
  if (from.kind === "list" && to.kind === "list") {
    const convertItem = converterOf(from.item, to.item, declarations);
    return (value) => asList(value).map(convertItem);
  }
  const sameRecord = from.kind === "record" && to.kind === "record" && from.name === to.name;
  if (sameRecord || !isShaped(from) || !isShaped(to)) return (value) => value;

  const fields = lazy(() => {
    const sources = new Map(fieldsOf(from, declarations).map(({ name, type }) => [name, type]));
    return fieldsOf(to, declarations).map((field) => {
      const source = sources.get(field.name);
      const fill = () => field.default ?? null;
      const convert = source ? converterOf(source, field.type, declarations) : fill;
      return { name: field.name, convert };
    });
  });
  return (value) => {
    const given = asFields(value);
    const record: Record<string, Value> = {};
    for (const { name, convert } of fields()) setField(record, name, convert(fieldOf(given, name)));
    return record;
  };
}
