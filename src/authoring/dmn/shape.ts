import { canBeMember, lowerCamel } from "./names.js";
import { Untranslatable } from "./remark.js";

export type ScalarKind = "Text" | "Int" | "Decimal" | "Bool" | "Date" | "Instant" | "Duration";

/**
 * A type by its structure, as in FEEL. Its `name` is only a wish, until the type is written.
 * `unknown` is that of an input which the model gives no type, until its use shows one.
 */
export type FeelType = { readonly optional?: boolean } & (
  | { readonly kind: ScalarKind | "null" | "unknown" }
  | { readonly kind: "enum"; readonly name: string; readonly members: readonly string[] }
  | { readonly kind: "list"; readonly item: FeelType }
  | {
      readonly kind: "record";
      readonly name: string;
      readonly fields: ReadonlyMap<string, FeelType>;
    }
);

export const TEXT: FeelType = { kind: "Text" };
export const INT: FeelType = { kind: "Int" };
export const DECIMAL: FeelType = { kind: "Decimal" };
export const BOOL: FeelType = { kind: "Bool" };
export const NOTHING: FeelType = { kind: "null", optional: true };
export const UNKNOWN: FeelType = { kind: "unknown" };

export function optionalIf(optional: boolean | undefined, shape: FeelType): FeelType {
  return { ...shape, optional: optional === true };
}

export function isNumber({ kind }: FeelType): boolean {
  return kind === "Int" || kind === "Decimal";
}

export function isText({ kind }: FeelType): boolean {
  return kind === "Text" || kind === "enum";
}

/** FEEL has one type of number, so `5` says no more than `5.0` of what stands beside it. */
export function widened(shape: FeelType): FeelType {
  if (shape.kind === "list") return { ...shape, item: widened(shape.item) };
  return shape.kind === "Int" ? { ...shape, kind: "Decimal" } : shape;
}

/** Undefined unless the values are texts that can all be members. */
export function enumOf(name: string, values: readonly unknown[] | undefined): FeelType | undefined {
  const members = [...new Set(values)];
  const isMember = (value: unknown): value is string =>
    typeof value === "string" && canBeMember(value);
  return members.length > 0 && members.every(isMember)
    ? { kind: "enum", name, members }
    : undefined;
}

export function recordOf(
  name: string,
  entries: readonly (readonly [string, FeelType])[],
): FeelType {
  const fields = new Map<string, FeelType>();
  for (const [spelt, shape] of entries) {
    const field = lowerCamel(spelt);
    if (fields.has(field)) throw new Untranslatable(`two fields would both be called \`${field}\``);
    fields.set(field, shape);
  }
  return { kind: "record", name, fields };
}

/** Equal for equal types. */
export function signatureOf(shape: FeelType): string {
  const mark = shape.optional ? "?" : "";
  if (shape.kind === "enum") return `(${shape.members.join()})${mark}`;
  if (shape.kind === "list") return `[${signatureOf(shape.item)}]${mark}`;
  if (shape.kind !== "record") return shape.kind + mark;
  const fields = [...shape.fields].map(([name, field]) => `${name}:${signatureOf(field)}`);
  return `{${fields.join()}}${mark}`;
}

export function isSame(left: FeelType, right: FeelType): boolean {
  return signatureOf(optionalIf(false, left)) === signatureOf(optionalIf(false, right));
}

/** The narrowest type that holds the values of both, if there is one. */
export function commonShape(left: FeelType, right: FeelType): FeelType | undefined {
  const common = commonWhenPresent(left, right);
  return common && optionalIf(left.optional || right.optional, common);
}

function commonWhenPresent(left: FeelType, right: FeelType): FeelType | undefined {
  const saysNothing = ({ kind }: FeelType) => kind === "null" || kind === "unknown";
  if (saysNothing(right) || isSame(left, right)) return left;
  if (saysNothing(left)) return right;
  if (isNumber(left) && isNumber(right)) return DECIMAL;
  if (isText(left) && isText(right)) return TEXT;
  if (left.kind === "list" && right.kind === "list") {
    const item = commonShape(left.item, right.item);
    return item && { kind: "list", item };
  }
  if (left.kind !== "record" || right.kind !== "record") return undefined;
  if (left.fields.size !== right.fields.size) return undefined;
  const fields = new Map<string, FeelType>();
  for (const [name, own] of left.fields) {
    const other = right.fields.get(name);
    const field = other && commonShape(own, other);
    if (!field) return undefined;
    fields.set(name, field);
  }
  return { ...left, fields };
}

const IN_FEEL: Record<FeelType["kind"], string> = {
  Text: "a string",
  enum: "a string",
  Int: "a number",
  Decimal: "a number",
  Bool: "a boolean",
  Date: "a date",
  Instant: "a date and time",
  Duration: "a duration",
  list: "a list",
  record: "a context",
  null: "null",
  unknown: "a value of no known type",
};

export function describeShape(shape: FeelType): string {
  if (shape.kind === "record") return `a context of ${[...shape.fields.keys()].join(", ")}`;
  return IN_FEEL[shape.kind];
}

export function mismatch(found: FeelType, wanted: FeelType): Untranslatable {
  return new Untranslatable(`expected ${describeShape(wanted)}, found ${describeShape(found)}`);
}
