import type { Json } from "../api/shapes";

/** The part of JSON Schema in which the API describes the language's types. */
export interface Schema {
  readonly type?: string;
  readonly format?: string;
  readonly description?: string;
  readonly title?: string;
  readonly default?: Json;
  readonly enum?: readonly string[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly anyOf?: readonly Schema[];
  readonly $ref?: string;
  readonly $defs?: Readonly<Record<string, Schema>>;
}

/** What a value must be if it is not null, and whether it may be null. */
export function shapeOf(schema: Schema, root: Schema): { shape: Schema; optional: boolean } {
  const inner = schema.anyOf?.[0] ?? schema;
  const shape = inner.$ref ? root.$defs?.[inner.$ref.replace("#/$defs/", "")] : inner;
  return { shape: shape ?? {}, optional: schema.anyOf !== undefined };
}

/** Only a `Text` may be empty. A `Code` that was rubbed out is missing. */
export function isText({ type, format, description, enum: members }: Schema): boolean {
  return type === "string" && !format && !description && !members;
}

export function isEvidence({ description }: Schema): boolean {
  return description === "The id of a stored file";
}

/** Where a form starts. What has to be typed is null, which the server refuses by its name. */
export function blank(schema: Schema, root: Schema = schema): Json {
  if (schema.default !== undefined) return schema.default;
  const { shape, optional } = shapeOf(schema, root);
  if (optional) return null;
  if (shape.type === "array") return [];
  if (shape.type === "boolean") return false;
  if (!shape.properties) return null;
  const fields = Object.entries(shape.properties);
  return Object.fromEntries(fields.map(([name, field]) => [name, blank(field, root)]));
}

/** Text that is no value of the type is passed on as it is, for the server to say what is wrong. */
export function fromText(text: string, shape: Schema): Json {
  if (
    shape.type === "integer" &&
    /^(0|-?[1-9]\d*)$/.test(text) &&
    Number.isSafeInteger(Number(text))
  )
    return Number(text);
  if (shape.type === "boolean" && /^(true|false)$/.test(text)) return text === "true";
  return text;
}

/** An instant as a `datetime-local` input holds it: in the viewer's zone. */
export function localTimeOf(instant: string): string {
  const time = new Date(instant);
  if (Number.isNaN(time.getTime())) return "";
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
