import {
  getNullableType,
  GraphQLBoolean,
  GraphQLEnumType,
  GraphQLInputObjectType,
  GraphQLList,
  GraphQLNonNull,
  type GraphQLInputType,
} from "graphql";
import { isShaped, withoutNull } from "../../values/declarations.js";
import { isFields, isList } from "../../values/fields.js";
import type { Field, Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import { CASE_OPERATORS, type Operator, operatorsOf } from "../finding/read-where.js";
import type { SchemaSource } from "./catalogue.js";
import { allot, asWritten, filteredAs } from "./names.js";
import type { CaseSight } from "./sight.js";
import type { ValueTypes } from "./value-types.js";

export interface WhereType {
  readonly input: GraphQLInputObjectType;
  /** An argument that GraphQL has coerced, with its fields named as the definitions name them. */
  read(given: Value): Value;
}

/** A field of an input type. One that is itself a filter, or a list of them, has `inner`. */
interface Part {
  readonly name: string;
  readonly type: GraphQLInputType;
  readonly inner?: WhereType;
  readonly description?: string | undefined;
}

/** The input types of filters, for one schema. Each is made when a fact in sight first needs it. */
export class WhereTypes {
  private readonly known = new Map<string, WhereType>();

  constructor(
    private readonly catalogue: SchemaSource,
    private readonly values: ValueTypes,
  ) {}

  ofCase(sight: CaseSight): WhereType {
    const name = this.catalogue.names.type("caseWhere", sight.name);
    return this.make(name, sight.name, this.factsIn(sight), CASE_OPERATORS, { kind: "never" });
  }

  /** A key is a scalar that every caller reads, so there is always a member. */
  orderOf(sight: CaseSight): GraphQLEnumType {
    const facts = this.factsIn(sight).filter(({ type }) => operatorsOf(type).includes("eq"));
    const nameOf = allot(asWritten(facts.map(({ name }) => name)), ["true", "false", "null"]);
    return new GraphQLEnumType({
      name: this.catalogue.names.type("order", sight.name),
      values: Object.fromEntries(facts.map(({ name }) => [nameOf(name), { value: name }])),
    });
  }

  private factsIn({ name, facts }: CaseSight): Field[] {
    return this.catalogue.linked.get("case", name).fields.filter((it) => facts.includes(it.name));
  }

  private of(given: Type): WhereType {
    const type = withoutNull(given);
    const key = filteredAs(type);
    let made = this.known.get(key);
    if (!made) {
      const owner = type.kind === "record" ? type.name : "";
      const fields =
        isShaped(type) && owner ? this.catalogue.linked.declarations.fields(owner) : [];
      made = this.make(
        this.catalogue.names.type("where", key),
        owner,
        fields,
        operatorsOf(type),
        type,
      );
      this.known.set(key, made);
    }
    return made;
  }

  private make(
    name: string,
    owner: string,
    fields: readonly Field[],
    operators: readonly Operator[],
    type: Type,
  ): WhereType {
    let parts: Map<string, Part> | undefined;
    const partsByName = () => {
      if (parts) return parts;
      const all: Part[] = [
        ...fields.map((field) => {
          const inner = this.of(field.type);
          const description = this.catalogue.doc(owner, field.name);
          return { name: field.name, type: inner.input, inner, description };
        }),
        ...operators
          .filter((operator) => !fields.some((field) => field.name === operator))
          .map((operator) => ({ name: operator, ...this.operand(operator, type, made) })),
      ];
      const nameOf = allot(asWritten(all.map((part) => part.name)));
      return (parts = new Map(all.map((part) => [nameOf(part.name), part])));
    };
    const inputFields = () =>
      [...partsByName()].map(
        ([key, { type, description }]) => [key, { type, description }] as const,
      );
    const made: WhereType = {
      input: new GraphQLInputObjectType({ name, fields: () => Object.fromEntries(inputFields()) }),
      read(given) {
        if (isList(given)) return given.map((item) => made.read(item));
        if (!isFields(given)) return given;
        const entries = Object.entries(given).map(([key, value]) => {
          const part = partsByName().get(key)!;
          return [part.name, part.inner ? part.inner.read(value) : value] as const;
        });
        return Object.fromEntries(entries);
      },
    };
    return made;
  }

  private operand(operator: Operator, type: Type, own: WhereType): Omit<Part, "name"> {
    switch (operator) {
      case "and":
      case "or":
        return { type: new GraphQLList(new GraphQLNonNull(own.input)), inner: own };
      case "not":
        return { type: own.input, inner: own };
      case "some": {
        const inner = this.of((type as Extract<Type, { kind: "list" }>).item);
        return { type: inner.input, inner };
      }
      case "isNull":
        return { type: GraphQLBoolean };
      case "in":
        return { type: new GraphQLList(this.values.input(type)) };
      default:
        return { type: getNullableType(this.values.input(type)) };
    }
  }
}
