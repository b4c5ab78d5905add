import { z } from "zod";
import { isDataObject } from "../values/check-size.js";
import { own, withNormalNames } from "../values/fields.js";
import { didYouMean } from "../values/suggest.js";
import { normalText } from "../values/text.js";
import type { Field, Type } from "../values/type.js";

const onePath = z.string().regex(/^[^.]+(\.[^.]+)*$/, "expected a path such as data.amount");

/** Of several, the first that leads to a value counts. */
export const path = z.union([onePath, z.array(onePath).min(1)], {
  error: "expected a path such as data.amount, or a list of paths",
});

/** A message, and for each of its fields the path to the value in the event. */
export const publication = z.strictObject({
  message: z.string().min(1),
  fields: z.record(z.string(), path),
});

/** What a binding's `publish` has for a type of event. `*` stands for every other type. */
export function publicationFor<Entry>(
  publish: Readonly<Record<string, Entry>>,
  type: string,
): Entry | undefined {
  return own(withNormalNames(publish), normalText(type)) ?? publish["*"];
}

/** A field whose path leads nowhere is left out, and the message's own rules then judge that. */
export function pickFields(
  event: unknown,
  { message, fields }: z.output<typeof publication>,
  declared: readonly Field[],
  convert: (value: unknown, kind: Type["kind"]) => unknown = (value) => value,
): Record<string, unknown> {
  const entries = Object.entries(fields).map(([name, from]): [string, unknown] => {
    const type = declared.find((field) => field.name === normalText(name))?.type;
    if (!type) {
      const names = declared.map((field) => field.name);
      throw new Error(`${message} has no field ${name}${didYouMean(name, names)}`);
    }
    const value = valueAt(event, from);
    return [name, convert(value, (type.kind === "optional" ? type.inner : type).kind)];
  });
  return Object.fromEntries(entries);
}

export function valueAt(event: unknown, from: z.output<typeof path>): unknown {
  const values = [from].flat().map((it) => it.split(".").reduce(partOf, event));
  return values.find((value) => (value ?? "") !== "") ?? values[0];
}

/** In a list, a name is a position, or `field=value` for the first item that has that value. */
function partOf(whole: unknown, name: string): unknown {
  if (Array.isArray(whole)) {
    const [, field, wanted] = /^([^=]+)=(.*)$/.exec(name) ?? [];
    if (field === undefined) return whole[Number(name)];
    return whole.find((item) => {
      const value = isDataObject(item) ? partOf(item, field) : undefined;
      return value === wanted || JSON.stringify(value) === wanted;
    });
  }
  return isDataObject(whole) ? own(withNormalNames(whole), normalText(name)) : undefined;
}
