import { withoutNull } from "../../values/declarations.js";
import type { Field, Type } from "../../values/type.js";
import type { Catalogue, Slot } from "./catalogue.js";
import { CODE, DECIMAL, isOneOf, listOf, NUMBERS, optionalOf } from "./types.js";
import { TEXT, TEXT_LITERAL, UNKNOWN } from "./types.js";

/** Whether a value's JSON is already right for the other type, or must be converted first. */
export type Fit = "same" | "convert";

export interface Fitting {
  readonly catalogue: Catalogue;
  /** In `==` and `in`, any text becomes a `Code` beside one. Elsewhere only a literal does. */
  readonly comparing?: boolean;
  /** Told of each field that a conversion would give its default. */
  readonly onDefault?: (slot: Slot) => void;
}

export function fit(from: Type, to: Type, fitting: Fitting): Fit | undefined {
  if (from === to || from.kind === "never" || to === UNKNOWN) return "same";
  if (to.kind === "optional") return fit(withoutNull(from), to.inner, fitting);
  switch (from.kind) {
    case "optional":
      return undefined;
    case "list":
      return to.kind === "list" ? fit(from.item, to.item, fitting) : undefined;
    case "struct":
      return fitFields(from.fields, to, fitting);
    case "enum":
    case "record":
      return to.kind === from.kind && to.name === from.name ? "same" : undefined;
    default:
      if (from.kind === to.kind || (from.kind === "Code" && to.kind === "Text")) return "same";
      if (from.kind === "Int" && to.kind === "Decimal") return "convert";
      return to.kind === "Code" && becomesCode(from, fitting) ? "convert" : undefined;
  }
}

function becomesCode(type: Type, { comparing }: Fitting): boolean {
  return type === TEXT_LITERAL || (type.kind === "Text" && comparing === true);
}

function fitFields(fields: readonly Field[], to: Type, fitting: Fitting): Fit | undefined {
  const slots = to.kind === "record" ? fitting.catalogue.get(to.name)?.slots : undefined;
  const wanted =
    to.kind === "struct" ? to.fields : slots && Array.from(slots.values(), ({ field }) => field);
  if (!wanted) return undefined;
  const given = typesByName(fields);
  let result: Fit = "same";
  for (const { name, type } of wanted) {
    const source = given.get(name);
    const slot = slots?.get(name);
    if (!source && slot?.fallback) fitting.onDefault?.(slot);
    else if (!source && type.kind !== "optional" && type !== UNKNOWN) return undefined;
    const part = source ? fit(source, type, fitting) : "convert";
    if (!part) return undefined;
    if (part === "convert") result = part;
    given.delete(name);
  }
  return given.size === 0 ? result : undefined;
}

/** The narrowest type that both fit. */
export function commonType(left: Type, right: Type, fitting: Fitting): Type | undefined {
  if (left === UNKNOWN || right === UNKNOWN) return UNKNOWN;
  if (left === right || right.kind === "never") return left;
  if (left.kind === "never") return right;
  if (left.kind === "optional" || right.kind === "optional") {
    const inner = commonType(withoutNull(left), withoutNull(right), fitting);
    return inner && optionalOf(inner);
  }
  if (left.kind === "list" && right.kind === "list") {
    const item = commonType(left.item, right.item, fitting);
    return item && listOf(item);
  }
  if (left.kind === "struct" && right.kind === "struct") {
    return commonFields(left.fields, right.fields, fitting);
  }
  if (isOneOf(left, ["Text", "Code"]) && isOneOf(right, ["Text", "Code"])) {
    const isCode = (type: Type) => type.kind === "Code" || becomesCode(type, fitting);
    const hasCode = left.kind === "Code" || right.kind === "Code";
    return hasCode && isCode(left) && isCode(right) ? CODE : TEXT;
  }
  if (left.kind !== right.kind && isOneOf(left, NUMBERS) && isOneOf(right, NUMBERS)) return DECIMAL;
  if (fit(left, right, fitting)) return right;
  return fit(right, left, fitting) && left;
}

function commonFields(left: readonly Field[], right: readonly Field[], fitting: Fitting) {
  if (left.length !== right.length) return undefined;
  const others = typesByName(right);
  const fields: Field[] = [];
  for (const { name, type: own } of left) {
    const other = others.get(name);
    const type = other && commonType(own, other, fitting);
    if (!type) return undefined;
    fields.push({ name, type });
  }
  return { kind: "struct", fields } satisfies Type;
}

function typesByName(fields: readonly Field[]): Map<string, Type> {
  return new Map(fields.map(({ name, type }) => [name, type]));
}
