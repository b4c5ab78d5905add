import { type Declarations, fieldsOf } from "../../values/declarations.js";
import { own } from "../../values/fields.js";
import type { Field, Type } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";

export function textLiteral(text: string): string {
  const escaped = text.replace(/["\\]|\$\{|[\p{C}\u2028\u2029]/gu, (sign) => {
    if (sign === "\n") return "\\n";
    return /^["\\$]/.test(sign) ? `\\${sign}` : `\\u{${sign.codePointAt(0)!.toString(16)}}`;
  });
  return `"${escaped}"`;
}

/** Source for a value, where its type is expected. */
export function literalOf(value: Value, type: Type, declarations: Declarations): string {
  if (value === null) return "null";
  switch (type.kind) {
    case "optional":
      return literalOf(value, type.inner, declarations);
    case "list":
      return `[${(value as Value[]).map((it) => literalOf(it, type.item, declarations)).join(", ")}]`;
    case "record":
    case "struct":
      return `{ ${fieldsLiteral(value as Fields, fieldsOf(type, declarations), declarations)} }`;
    case "Evidence":
      return `photo(${textLiteral(value as string)})`;
    case "enum":
    case "Int":
    case "Decimal":
    case "Bool":
      return String(value as string);
    default:
      return textLiteral(value as string);
  }
}

export function fieldsLiteral(value: Fields, fields: readonly Field[], declarations: Declarations) {
  return fields
    .flatMap(({ name, type }) => {
      const part = own(value, name);
      return part === undefined ? [] : `${name}: ${literalOf(part, type, declarations)}`;
    })
    .join(", ");
}

const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

export function durationLiteral(ms: number): string {
  let text = "";
  for (const [unit, length] of Object.entries(UNITS)) {
    if (ms >= length) text += `${Math.floor(ms / length)}${unit}`;
    ms %= length;
  }
  return text;
}
