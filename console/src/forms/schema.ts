import type { Json } from "../api/shapes";

/** The part of JSON Schema in which the API describes the language's types. */
export interface Schema {
  readonly type?: string;
  readonly format?: string;
  readonly description?: string;
  /** The `///` comment of a field. */
  readonly "x-doc"?: string;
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

/** Where a form starts. What has to be typed or chosen is null, which the server refuses by its name. */
export function blank(schema: Schema, root: Schema = schema): Json {
  if (schema.default !== undefined) return schema.default;
  const { shape, optional } = shapeOf(schema, root);
  if (optional) return null;
  if (shape.type === "array") return [];
  if (isText(shape)) return "";
  if (!shape.properties) return null;
  const fields = Object.entries(shape.properties);
  return Object.fromEntries(fields.map(([name, field]) => [name, blank(field, root)]));
}
