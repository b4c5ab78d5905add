import { equal } from "./equal.js";
import { fieldOf, isFields, isList, own, setField } from "./fields.js";
import { isLongList, type ListEdit, listEdits } from "./list-edits.js";
import { sizeOf } from "./size-of.js";
import type { Fields, Value } from "./value.js";

/** From this size on, a change to a list or a record is dealt with member by member. */
export const LARGE_BYTES = 4096;

export function isLarge(value: Value | undefined): value is Fields | readonly Value[] {
  if (typeof value !== "object" || value === null) return false;
  return isLongList(value) || sizeOf(value) >= LARGE_BYTES;
}

/** The names of fields and the indexes of items that lead into the earlier value. */
type Route = readonly (string | number)[];

/** It changes the list that `route` leads to, or puts another `value` there. */
export type ValueEdit = { readonly route?: Route } & (ListEdit | { readonly value: Value });

/** The edits, in order, that turn one value into the other. Only what is large is looked into. */
export function valueEdits(before: Value, after: Value, isSame = equal): ValueEdit[] {
  const edits: ValueEdit[] = [];

  function compare(old: Value | undefined, value: Value, route: Route): void {
    const place = route.length > 0 && { route };
    if (isLarge(old) && isList(old) && isList(value)) {
      for (const { at, removed, values } of listEdits(old, value, isSame)) {
        const replaced = old.slice(at, at + Math.min(removed, values.length));
        const count = replaced.some(isLarge) ? replaced.length : 0;
        for (let index = 0; index < count; index++) {
          compare(replaced[index], values[index]!, [...route, at + index]);
        }
        if (count === removed && count === values.length) continue;
        const rest = { at: at + count, removed: removed - count, values: values.slice(count) };
        edits.push({ ...place, ...rest });
      }
    } else if (isLarge(old) && isFields(old) && isFields(value) && hasFieldsOf(value, old)) {
      for (const [name, field] of Object.entries(value)) {
        const earlier = own(old, name);
        if (earlier !== field) compare(earlier, field, [...route, name]);
      }
    } else if (old === undefined || !isSame(old, value)) edits.push({ ...place, value });
  }

  compare(before, after, []);
  return edits;
}

function hasFieldsOf(record: Fields, other: Fields): boolean {
  return Object.keys(other).every((name) => Object.hasOwn(record, name));
}

/** The size of the values that the edits bring. */
export function bytesAddedBy(edits: readonly ValueEdit[]): number {
  return edits.reduce((sum, it) => sum + sizeOf("value" in it ? it.value : it.values), 0);
}

/** How many items there are in the lists that the edits copy, apart from `before` itself. */
export function innerItemsCopiedBy(edits: readonly ValueEdit[], before: Value): number {
  let items = 0;
  for (const { route = [] } of edits) {
    let value = before;
    for (const step of route) {
      value = own(value as Fields, String(step)) ?? null;
      if (isList(value)) items += value.length;
    }
  }
  return items;
}

/** Changes `draft` where it can, and keeps parts of the edits in it. So neither may be shared. */
export function editInPlace(draft: Value, edits: readonly ValueEdit[]): Value {
  // From the end, so that no edit moves the items that another names.
  return edits.reduceRight((value, edit) => editAt(value, edit, 0), draft);
}

function editAt(draft: Value, edit: ValueEdit, depth: number): Value {
  const step = edit.route?.[depth];
  if (typeof step === "string") {
    const record = draft as Record<string, Value>;
    setField(record, step, editAt(fieldOf(record, step), edit, depth + 1));
    return record;
  }
  const list = draft as Value[];
  if (step !== undefined) {
    list[step] = editAt(list[step]!, edit, depth + 1);
    return list;
  }
  if ("value" in edit) return edit.value;
  const { at, removed, values } = edit;
  if (removed !== values.length && at + removed < list.length) {
    return list.slice(0, at).concat(values, list.slice(at + removed));
  }
  if (removed !== values.length) list.length = at;
  values.forEach((item, index) => (list[at + index] = item));
  return list;
}
