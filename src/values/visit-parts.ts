import { containsType, fieldsOf, isShaped, type Declarations } from "./declarations.js";
import { fieldOf, isFields, isList, own, withNormalNames } from "./fields.js";
import { newItems } from "./list-edits.js";
import { Mismatch } from "./mismatch.js";
import { lazy, perType } from "./per-type.js";
import type { Type } from "./type.js";
import { isLarge } from "./value-edits.js";
import type { Value } from "./value.js";

export type Visitor<Context> = (value: Value, context: Context) => void;

/** It leaves out the items that a large list had in `before`, an earlier version of the value. */
export type Walker<Context> = (value: Value, context: Context, before?: Value) => void;

/**
 * Walks a canonical value, innermost part first, into only those parts whose type can hold something
 * that `visitorOf` has a visitor for. A `Mismatch` that a visitor throws gets the part's path.
 */
export function visitParts<Context>(
  declarations: Declarations,
  visitorOf: (type: Type) => Visitor<Context> | undefined,
): (type: Type) => Walker<Context> {
  const matters = (type: Type) =>
    containsType(type, declarations, (part) => visitorOf(part) !== undefined);

  const walkerOf = perType((type): Walker<Context> => {
    if (!matters(type)) return () => {};
    if (type.kind === "optional") return walkerOf(type.inner);
    if (type.kind === "list") {
      const walkItem = walkerOf(type.item);
      return (value, context, before) => {
        if (!isList(value)) return;
        if (isLarge(before) && isList(before)) {
          for (const { index, earlier } of newItems(before, value)) {
            enter(index, walkItem, value[index]!, context, earlier);
          }
        } else value.forEach((item, index) => enter(index, walkItem, item, context));
      };
    }
    const visit = visitorOf(type);
    const fields = lazy(() =>
      (isShaped(type) ? fieldsOf(type, declarations) : [])
        .filter((field) => matters(field.type))
        .map((field) => ({ name: field.name, walk: walkerOf(field.type) })),
    );
    return (value, context, before = null) => {
      if (isFields(value)) {
        for (const { name, walk } of fields()) {
          // Evidence is also looked for in what has not been decoded yet.
          const record = Object.hasOwn(value, name) ? value : withNormalNames(value);
          const earlier = isFields(before) ? own(before, name) : undefined;
          enter(name, walk, fieldOf(record, name), context, earlier);
        }
      }
      if (value !== null) visit?.(value, context);
    };
  });
  return walkerOf;
}

function enter<Context>(
  step: string | number,
  walk: Walker<Context>,
  value: Value,
  context: Context,
  before?: Value,
): void {
  try {
    walk(value, context, before);
  } catch (error) {
    throw error instanceof Mismatch ? error.within(step) : error;
  }
}
