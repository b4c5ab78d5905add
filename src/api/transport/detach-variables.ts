import { isInputObjectType, type GraphQLSchema } from "graphql";

const needs = new WeakMap<GraphQLSchema, boolean>();

/**
 * graphql reads an input's fields through its prototype, so a `constructor` that was left out would
 * seem to be given. Where a schema has such a field, this takes the prototypes from the variables.
 */
export function detachVariables(schema: GraphQLSchema, variables: unknown): void {
  if (!needs.has(schema)) needs.set(schema, hasInheritedName(schema));
  const pending = needs.get(schema) ? [variables] : [];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value !== "object" || value === null) continue;
    if (!Array.isArray(value)) Object.setPrototypeOf(value, null);
    for (const part of Object.values(value)) pending.push(part);
  }
}

function hasInheritedName(schema: GraphQLSchema): boolean {
  return Object.values(schema.getTypeMap())
    .filter(isInputObjectType)
    .some((type) => Object.keys(type.getFields()).some((name) => name in Object.prototype));
}
