import { DECIMAL_PATTERN } from "./decimal.js";
import {
  fieldsOf,
  isRequired,
  validMembers,
  type Declarations,
  type ShapedType,
} from "./declarations.js";
import type { ScalarKind, Type } from "./type.js";
import type { Fields } from "./value.js";

export const SCALAR_SCHEMAS: Readonly<Record<ScalarKind, Fields>> = {
  Text: { type: "string" },
  Code: { type: "string", description: "An identifier, in upper case with no spaces" },
  Int: { type: "integer" },
  Decimal: {
    type: "string",
    pattern: DECIMAL_PATTERN.source,
    description: 'A decimal number, such as "1250.5"',
  },
  Bool: { type: "boolean" },
  Date: { type: "string", format: "date" },
  Instant: { type: "string", format: "date-time" },
  Duration: { type: "string", format: "duration" },
  Evidence: { type: "string", description: "The id of a stored file" },
};

/** The `///` comment of a field of a record, or of a struct, which has no name. */
export type DocOf = (record: string | undefined, field: string) => string | undefined;

/** Models follow references poorly, so a record is written in place the first time it is met. */
export function jsonSchema(root: Type, declarations: Declarations, docOf?: DocOf): Fields {
  const met = new Set<string>();
  const referred = new Set<string>();

  const schemaOf = (type: Type): Fields => {
    switch (type.kind) {
      case "optional":
        return { anyOf: [schemaOf(type.inner), { type: "null" }] };
      case "list":
        return { type: "array", items: schemaOf(type.item) };
      case "enum":
        return { type: "string", enum: validMembers(type.name, declarations) };
      case "record":
        if (met.has(type.name)) {
          referred.add(type.name);
          return { $ref: `#/$defs/${type.name}` };
        }
        met.add(type.name);
        return objectSchema(type);
      case "struct":
        return objectSchema(type);
      case "never":
        return { not: {} };
      default:
        return SCALAR_SCHEMAS[type.kind];
    }
  };

  const objectSchema = (type: ShapedType): Fields => {
    const fields = fieldsOf(type, declarations);
    const properties = fields.map((field): [string, Fields] => {
      const doc = docOf?.(type.kind === "record" ? type.name : undefined, field.name);
      // `description` is taken: it tells the kinds of string apart.
      const schema = { ...schemaOf(field.type), ...(doc && { "x-doc": doc }) };
      const fallback = field.default;
      return [field.name, fallback === undefined ? schema : { ...schema, default: fallback }];
    });
    return {
      type: "object",
      properties: Object.fromEntries(properties),
      required: fields.filter(isRequired).map((field) => field.name),
      additionalProperties: false,
    };
  };

  const schema = schemaOf(root);
  const definitions: [string, Fields][] = [];
  // The set grows while it is read, as one definition refers to the next.
  for (const name of referred) definitions.push([name, objectSchema({ kind: "record", name })]);
  return referred.size === 0 ? schema : { ...schema, $defs: Object.fromEntries(definitions) };
}
