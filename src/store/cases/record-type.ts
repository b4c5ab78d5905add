import { createHash } from "node:crypto";
import { columnName } from "../entities/columns.js";
import { LAST_BREAKING_MIGRATION } from "../formats.js";

/**
 * A composite type, arrays of which are the parameters of loads and commits. `db migrate` creates
 * it. Its name depends on its fields, so the types of two builds stand side by side, unless a
 * breaking migration lies between them.
 */
export interface RecordType<Property extends string = string> {
  readonly name: string;
  /** Its fields as `create type` takes them. */
  readonly definition: string;
  readonly properties: readonly Property[];
  readonly types: readonly string[];
}

/** `fields` gives each property's SQL type, in order. */
export function recordType<Property extends string>(
  prefix: string,
  fields: Readonly<Record<Property, string>>,
): RecordType<Property> {
  const properties = Object.keys(fields) as Property[];
  const definition = properties.map((it) => `${columnName(it)} ${fields[it]}`).join(", ");
  const hash = createHash("sha256")
    .update(`${LAST_BREAKING_MIGRATION} ${definition}`)
    .digest("hex")
    .slice(0, 8);
  return { name: `${prefix}_record_${hash}`, definition, properties, types: Object.values(fields) };
}
