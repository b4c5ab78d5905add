import {
  getNullableType,
  GraphQLEnumType,
  GraphQLInputObjectType,
  GraphQLList,
  GraphQLNonNull,
  GraphQLObjectType,
  type GraphQLFieldConfig,
  type GraphQLInputFieldConfig,
  type GraphQLInputType,
  type GraphQLOutputType,
} from "graphql";
import { isRequired, withoutNull } from "../../values/declarations.js";
import { fieldOf, isFields, isList } from "../../values/fields.js";
import { perType } from "../../values/per-type.js";
import type { Field, Type } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";
import type { Context } from "../context.js";
import { loadEvidence } from "../evidence/evidence-type.js";
import { counted } from "../paging.js";
import { Json } from "../types/scalars.js";
import type { SchemaSource } from "./catalogue.js";
import { allot, asWritten } from "./names.js";
import { SCALARS } from "./scalars.js";

/**
 * The GraphQL types of the language's values, for one schema. Each is made when a field first
 * needs it, so a type that only hidden fields use is not in the schema at all.
 */
export class ValueTypes {
  constructor(private readonly catalogue: SchemaSource) {}

  /** A field of the record or case `owner`, whose values `fieldsOf` finds. */
  outputField<Source>(
    owner: string,
    { name, type }: Field,
    fieldsOf: (source: Source, context: Context) => Fields,
  ): GraphQLFieldConfig<Source, Context> {
    return {
      type: this.output(type),
      description: this.catalogue.doc(owner, name),
      resolve: (source, _args, context) =>
        present(context, type, fieldOf(fieldsOf(source, context), name)),
    };
  }

  inputField(owner: string, field: Field): GraphQLInputFieldConfig {
    const type = this.input(field.type);
    const initial = field.default !== undefined && `By default ${JSON.stringify(field.default)}.`;
    const lines = [this.catalogue.doc(owner, field.name), initial].filter(Boolean);
    return {
      type: isRequired(field) ? type : getNullableType(type),
      description: lines.join("\n\n") || undefined,
    };
  }

  input(type: Type): GraphQLInputType {
    if (type.kind === "optional") return getNullableType(this.input(type.inner));
    if (type.kind === "list") return new GraphQLNonNull(new GraphQLList(this.input(type.item)));
    return new GraphQLNonNull(this.inputRecord(type) ?? this.leaf(type));
  }

  /** An argument that GraphQL has coerced, with its fields named as the definitions name them. */
  fromInput(type: Type, given: Value): Value {
    const shape = withoutNull(type);
    if (shape.kind === "list" && isList(given)) {
      return given.map((item) => this.fromInput(shape.item, item));
    }
    if (!isFields(given) || !this.inputRecord(shape)) return given;
    const entries = this.fields(shape)
      .filter(([name]) => Object.hasOwn(given, name))
      .map(([name, field]) => [field.name, this.fromInput(field.type, fieldOf(given, name))]);
    return Object.fromEntries(entries) as Fields;
  }

  private output(type: Type): GraphQLOutputType {
    if (type.kind === "optional") return getNullableType(this.output(type.inner));
    if (type.kind === "list") return new GraphQLNonNull(new GraphQLList(this.output(type.item)));
    // An id that names no stored file must not cost the caller the whole case.
    if (type.kind === "Evidence") return this.catalogue.coreType("Evidence");
    return new GraphQLNonNull(this.outputRecord(type) ?? this.leaf(type));
  }

  /** A record's fields, each with its name in GraphQL. */
  private readonly fields = perType((type): (readonly [string, Field])[] => {
    const { declarations } = this.catalogue.linked;
    const fields = type.kind === "record" ? declarations.fields(type.name) : [];
    const nameOf = allot(asWritten(fields.map(({ name }) => name)));
    return fields.map((field) => [nameOf(field.name), field]);
  });

  private readonly outputRecord = perType((type) =>
    this.record(type, "value", (config, owner) => {
      const fields = () => this.mapFields(type, (it) => this.outputField(owner, it, itself));
      return new GraphQLObjectType<Fields, Context>({ ...config, fields });
    }),
  );

  private readonly inputRecord = perType((type) =>
    this.record(type, "input", (config, owner) => {
      const fields = () => this.mapFields(type, (it) => this.inputField(owner, it));
      return new GraphQLInputObjectType({ ...config, fields });
    }),
  );

  /** Null for what is no record, and for one with no fields, which GraphQL cannot declare. */
  private record<Made>(
    type: Type,
    use: "value" | "input",
    make: (config: { name: string; description: string | undefined }, owner: string) => Made,
  ): Made | null {
    if (type.kind !== "record" || this.fields(type).length === 0) return null;
    const { names } = this.catalogue;
    const description = this.catalogue.doc(type.name);
    return make({ name: names.type(use, type.name), description }, type.name);
  }

  private mapFields<Config>(type: Type, make: (field: Field) => Config): Record<string, Config> {
    return Object.fromEntries(this.fields(type).map(([name, field]) => [name, make(field)]));
  }

  private readonly leaf = perType((type) => {
    if (type.kind === "enum") return enumType(this.catalogue, type.name);
    return type.kind in SCALARS ? SCALARS[type.kind as keyof typeof SCALARS] : Json;
  });
}

function itself(record: Fields): Fields {
  return record;
}

function enumType(catalogue: SchemaSource, name: string): GraphQLEnumType {
  const members = catalogue.linked.declarations.members(name);
  const nameOf = allot(asWritten(members));
  const values = members.map(
    (value) => [nameOf(value), { value, description: catalogue.doc(name, value) }] as const,
  );
  return new GraphQLEnumType({
    name: catalogue.names.type("value", name),
    description: catalogue.doc(name),
    values: Object.fromEntries(values),
  });
}

function present(context: Context, type: Type, value: Value): unknown {
  const shape = withoutNull(type);
  if (shape.kind === "list" && isList(value)) {
    return counted(context, value).map((item) => present(context, shape.item, item));
  }
  if (shape.kind !== "Evidence" || typeof value !== "string") return value;
  return loadEvidence(context, [value]).then(([evidence]) => evidence);
}
