import { isFields, isList } from "../values/fields.js";
import { cleanText } from "../values/text.js";
import type { Fields, Value } from "../values/value.js";
import { EvaluationError } from "./evaluation-error.js";

// The compiler has checked every type, but a value may have been written by another release.
// These keep JavaScript from making something of it, such as 1 from `null + 1`.

export function asText(value: Value): string {
  return typeof value === "string" ? value : mistyped("a string", value);
}

export function asInt(value: Value): number {
  return typeof value === "number" ? value : mistyped("an Int", value);
}

export function asBool(value: Value): boolean {
  return typeof value === "boolean" ? value : mistyped("a Bool", value);
}

export function asList(value: Value): readonly Value[] {
  return isList(value) ? value : mistyped("a list", value);
}

export function asFields(value: Value): Fields {
  return isFields(value) ? value : mistyped("a record", value);
}

/** For a value that is about to be put in order. */
export function asScalar(kind: string, value: Value): Value {
  if (kind === "Int") return asInt(value);
  return kind === "Bool" ? asBool(value) : asText(value);
}

function mistyped(expected: string, value: Value): never {
  const container = isList(value) ? "a list" : isFields(value) ? "a record" : undefined;
  const found = container ?? cleanText(JSON.stringify(value), 60);
  throw new EvaluationError(`expected ${expected}, found ${found}`);
}
