import { checkSize, isDataObject } from "./check-size.js";
import { fieldsOf, isRequired, type Declarations, type ShapedType } from "./declarations.js";
import { SCALAR_DECODERS, type Decoder } from "./decode-scalar.js";
import { describeType } from "./describe-type.js";
import { setField } from "./fields.js";
import type { Limits } from "./limits.js";
import { Mismatch } from "./mismatch.js";
import { lazy, perType } from "./per-type.js";
import { Refusal } from "./refusal.js";
import { didYouMean } from "./suggest.js";
import { cleanText } from "./text.js";
import type { Type } from "./type.js";
import type { Value } from "./value.js";

/** The function that it gives makes a canonical copy of any input, or throws a `Refusal`. */
export function createDecode(
  declarations: Declarations,
  limits: Limits,
): (type: Type, input: unknown) => Value {
  const decoderOf = perType((type): Decoder => {
    switch (type.kind) {
      case "optional": {
        const decode = decoderOf(type.inner);
        return (input) => (input === null || input === undefined ? null : decode(input));
      }
      case "list":
        return listDecoder(type, decoderOf(type.item));
      case "enum":
        return enumDecoder(type.name, declarations.members(type.name));
      case "record":
      case "struct":
        return recordDecoder(type, declarations, decoderOf);
      case "never":
        return (input) => {
          throw Mismatch.expected("no value", input);
        };
      default:
        return SCALAR_DECODERS[type.kind];
    }
  });

  return (type, input) => {
    const decode = decoderOf(type);
    try {
      checkSize(input, limits);
      return decode(input);
    } catch (error) {
      throw error instanceof Refusal ? error : Mismatch.from(error).toRefusal();
    }
  };
}

function listDecoder(type: Type, decodeItem: Decoder): Decoder {
  return (input) => {
    if (!Array.isArray(input)) throw Mismatch.expected(`a list, ${describeType(type)}`, input);
    const items: Value[] = [];
    try {
      for (const item of input) items.push(decodeItem(item));
    } catch (error) {
      throw Mismatch.from(error).within(items.length);
    }
    // A list that was pushed to has room to spare, and this one may be kept for weeks.
    return items.slice();
  };
}

function enumDecoder(name: string, members: readonly string[]): Decoder {
  const known = new Set(members);
  return (input) => {
    if (typeof input === "string" && known.has(input)) return input;
    const hint = typeof input === "string" ? didYouMean(input, members) : "";
    throw Mismatch.expected(`${name} (${listNames(members)})`, input, hint);
  };
}

function recordDecoder(
  type: ShapedType,
  declarations: Declarations,
  decoderOf: (type: Type) => Decoder,
): Decoder {
  const fields = fieldsOf(type, declarations);
  const names = new Set(fields.map((field) => field.name));
  const readers = lazy(() => fields.map((field) => ({ field, decode: decoderOf(field.type) })));
  const owner = type.kind === "record" ? type.name : "the record";

  return (input) => {
    if (!isDataObject(input)) throw Mismatch.expected(`an object, ${describeType(type)}`, input);
    // First, because a misspelt name explains the field that would be reported missing.
    for (const name of Object.keys(input)) {
      if (names.has(name) || input[name] === undefined) continue;
      const known = names.size > 0 ? `; it has ${listNames([...names])}` : "";
      const hint = didYouMean(name, names) || known;
      throw new Mismatch(`${owner} has no such field${hint}`).within(cleanText(name, 100));
    }
    const record: Record<string, Value> = {};
    for (const { field, decode } of readers()) {
      try {
        const given = ownField(input, field.name);
        if (given === undefined && isRequired(field)) {
          throw new Mismatch(`a value of type ${describeType(field.type)} is required`);
        }
        setField(record, field.name, given === undefined ? (field.default ?? null) : decode(given));
      } catch (error) {
        throw Mismatch.from(error).within(field.name);
      }
    }
    return record;
  };
}

function ownField(input: Readonly<Record<string, unknown>>, name: string): unknown {
  if (Object.hasOwn(input, name)) return input[name];
  // Taking a class's getter for a missing field would quietly put the default in its place.
  if (name in input && !(name in Object.prototype)) {
    throw new Mismatch("the field is inherited from a class; give a plain object");
  }
  return undefined;
}

function listNames(names: readonly string[]): string {
  return cleanText(names.join(", "), 300);
}
