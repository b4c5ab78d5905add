import { containsType, fieldsOf, isShaped, type Declarations } from "./declarations.js";
import { fieldOf, isFields, isList, withNormalNames } from "./fields.js";
import { Mismatch } from "./mismatch.js";
import { lazy, perType } from "./per-type.js";
import type { Type } from "./type.js";
import type { Value } from "./value.js";

export type Visitor<Context> = (value: Value, context: Context) => void;

/**
 * Walks a canonical value, innermost part first, into only those parts whose type can hold something
 * that `visitorOf` has a visitor for. A `Mismatch` that a visitor throws gets the part's path.
 */
export function visitParts<Context>(
  declarations: Declarations,
  visitorOf: (type: Type) => Visitor<Context> | undefined,
): (type: Type) => Visitor<Context> {
  const matters = (type: Type) =>
    containsType(type, declarations, (part) => visitorOf(part) !== undefined);

  const walkerOf = perType((type): Visitor<Context> => {
    if (!matters(type)) return () => {};
    if (type.kind === "optional") return walkerOf(type.inner);
    if (type.kind === "list") {
      const walkItem = walkerOf(type.item);
      return (value, context) => {
        if (isList(value)) value.forEach((item, index) => enter(index, walkItem, item, context));
      };
    }
    const visit = visitorOf(type);
    const fields = lazy(() =>
      (isShaped(type) ? fieldsOf(type, declarations) : [])
        .filter((field) => matters(field.type))
        .map((field) => ({ name: field.name, walk: walkerOf(field.type) })),
    );
    return (value, context) => {
      if (isFields(value)) {
        for (const { name, walk } of fields()) {
          // Evidence is also looked for in what has not been decoded yet.
          const record = Object.hasOwn(value, name) ? value : withNormalNames(value);
          enter(name, walk, fieldOf(record, name), context);
        }
      }
      if (value !== null) visit?.(value, context);
    };
  });
  return walkerOf;
}

function enter<Context>(
  step: string | number,
  walk: Visitor<Context>,
  value: Value,
  context: Context,
): void {
  try {
    walk(value, context);
  } catch (error) {
    throw error instanceof Mismatch ? error.within(step) : error;
  }
}
