import "reflect-metadata";
import { GraphQLScalarType, Kind, valueFromASTUntyped, type ValueNode } from "graphql";
import { registerEnumType } from "type-graphql";
import { exactNumber } from "../../values/exact-json.js";

export { GraphQLDateTime as DateTime } from "graphql-scalars";

/** That of graphql-scalars drops a bare word from a literal, and its field then takes its default. */
export const Json = new GraphQLScalarType({
  name: "JSON",
  description: "Any JSON value. In a literal, a bare word such as `CREDIT` is that text.",
  parseValue: (value) => value,
  parseLiteral: jsonOf,
});

/** As in an input object, a field whose variable was not given is left out. */
export function jsonOf(node: ValueNode, variables?: Record<string, unknown> | null): unknown {
  if (node.kind === Kind.INT || node.kind === Kind.FLOAT) return exactNumber(node.value);
  if (node.kind === Kind.LIST) return node.values.map((item) => jsonOf(item, variables) ?? null);
  if (node.kind !== Kind.OBJECT) return valueFromASTUntyped(node, variables);
  const fields = node.fields.map(({ name, value }) => [name.value, jsonOf(value, variables)]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

export const NULLABLE = { nullable: true } as const;

/** The members are the keys of a record, so that the type checker names one that is left out. */
export function enumOf<Member extends string>(
  name: string,
  members: Readonly<Record<Member, unknown>>,
  description?: string,
): object {
  const values = Object.fromEntries(Object.keys(members).map((member) => [member, member]));
  registerEnumType(values, { name, description });
  return values;
}

/** A row's id is its time of creation in microseconds. */
export function timeOfId(id: number): number {
  return Math.floor(id / 1000);
}
