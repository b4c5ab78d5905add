/** As much of JSON Schema as `jsonSchema` writes. */
export interface Schema {
  readonly type?: string;
  readonly format?: string;
  readonly pattern?: string;
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly anyOf?: readonly [Schema, Schema];
  readonly $ref?: string;
  readonly $defs?: Readonly<Record<string, Schema>>;
}

/** What each row of a file is: a message or the row of a table, with its `jsonSchema`. */
export interface RecordSchema {
  readonly name: string;
  readonly schema: Schema;
  /** Whether a cell may be escaped, as `waybill table export` writes some. */
  readonly takesEscapes?: boolean;
}

/** What a value that is not null must be. */
export function resolve(schema: Schema, root: Schema): Schema {
  if (schema.anyOf) return resolve(schema.anyOf[0], root);
  return schema.$ref ? root.$defs![schema.$ref.slice("#/$defs/".length)]! : schema;
}
