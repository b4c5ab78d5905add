import { checkSize, isDataObject } from "./check-size.js";
import { isBlankCode } from "./code.js";
import {
  fieldsOf,
  isRequired,
  validMembers,
  withoutNull,
  type Declarations,
  type ShapedType,
} from "./declarations.js";
import { SCALAR_DECODERS, type Decoder } from "./decode-scalar.js";
import { describeType } from "./describe-type.js";
import { setField, withNormalNames } from "./fields.js";
import type { Limits } from "./limits.js";
import { Mismatch } from "./mismatch.js";
import { lazy, perType } from "./per-type.js";
import { Refusal } from "./refusal.js";
import { didYouMean } from "./suggest.js";
import { cleanText, normalText } from "./text.js";
import type { Type } from "./type.js";
import type { Value } from "./value.js";

/** Says whether an input stands for no value. */
type BlankTest = (input: unknown) => boolean;

/**
 * The function that it gives makes a canonical copy of any input, or throws a `Refusal`. From
 * outside, a blank `Code` counts as left out. In a stored value it stays as it is.
 */
export function createDecode(
  declarations: Declarations,
  limits: Limits,
  origin: "outside" | "stored" = "outside",
): (type: Type, input: unknown) => Value {
  const blankTestOf = (type: Type): BlankTest =>
    origin === "outside" && withoutNull(type).kind === "Code" ? isBlankCode : () => false;

  /** One compatibility form may stand for eighteen letters, so a value may outgrow its limit. */
  let hasGrown = false;
  const decodeFilledCode: Decoder = (input) => {
    const code = SCALAR_DECODERS.Code(input) as string;
    if (code === "") throw Mismatch.expected("a Code that is not blank", input);
    hasGrown ||= code.length > String(input).length;
    return code;
  };

  const decoderOf = perType((type): Decoder => {
    switch (type.kind) {
      case "optional": {
        const decode = decoderOf(type.inner);
        const isBlank = blankTestOf(type);
        return (input) =>
          input === null || input === undefined || isBlank(input) ? null : decode(input);
      }
      case "list":
        return listDecoder(type, decoderOf(type.item));
      case "enum":
        return enumDecoder(type.name, declarations);
      case "record":
      case "struct":
        return recordDecoder(type, declarations, decoderOf, blankTestOf);
      case "never":
        return (input) => {
          throw Mismatch.expected("no value", input);
        };
      case "Code":
        return origin === "stored" ? SCALAR_DECODERS.Code : decodeFilledCode;
      default:
        return SCALAR_DECODERS[type.kind];
    }
  });

  return (type, input) => {
    const decode = decoderOf(type);
    try {
      checkSize(input, limits);
      hasGrown = false;
      const value = decode(input);
      if (hasGrown) checkSize(value, limits);
      return value;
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

function enumDecoder(name: string, declarations: Declarations): Decoder {
  const known = new Set(declarations.members(name));
  return (input) => {
    if (typeof input === "string" && known.has(input)) return input;
    const members = validMembers(name, declarations);
    if (typeof input === "string" && members.includes(normalText(input))) return normalText(input);
    const hint = typeof input === "string" ? didYouMean(input, members) : "";
    throw Mismatch.expected(`${name} (${listNames(members)})`, input, hint);
  };
}

function recordDecoder(
  type: ShapedType,
  declarations: Declarations,
  decoderOf: (type: Type) => Decoder,
  blankTestOf: (type: Type) => BlankTest,
): Decoder {
  const fields = fieldsOf(type, declarations);
  const names = new Set(fields.map((field) => field.name));
  const readers = lazy(() =>
    fields.map((field) => ({
      field,
      decode: decoderOf(field.type),
      isBlank: blankTestOf(field.type),
    })),
  );
  const owner = type.kind === "record" ? type.name : "the record";

  return function decodeRecord(input): Value {
    if (!isDataObject(input)) throw Mismatch.expected(`an object, ${describeType(type)}`, input);
    // First, because a misspelt name explains the field that would be reported missing.
    for (const name of Object.keys(input)) {
      if (names.has(name) || input[name] === undefined) continue;
      if (names.has(normalText(name))) return decodeRecord(respelt(input));
      const known = names.size > 0 ? `; it has ${listNames([...names])}` : "";
      const hint = didYouMean(name, names) || known;
      throw new Mismatch(`${owner} has no such field${hint}`).within(cleanText(name, 100));
    }
    const record: Record<string, Value> = {};
    for (const { field, decode, isBlank } of readers()) {
      try {
        const given = ownField(input, field.name);
        if (given === undefined && isRequired(field)) {
          throw new Mismatch(`a value of type ${describeType(field.type)} is required`);
        }
        const isLeftOut = given === undefined || (field.default !== undefined && isBlank(given));
        setField(record, field.name, isLeftOut ? (field.default ?? null) : decode(given));
      } catch (error) {
        throw Mismatch.from(error).within(field.name);
      }
    }
    return record;
  };
}

function respelt(input: Readonly<Record<string, unknown>>): Readonly<Record<string, unknown>> {
  const normal = withNormalNames(input);
  if (Object.keys(normal).length === Object.keys(input).length) return normal;
  throw new Mismatch("a field is given twice, in two spellings of its name");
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
