import type { GraphQLField } from "graphql";
import { Extensions } from "type-graphql";
import type { Limits } from "../values/limits.js";

/** Marks a field that keeps the process busy, with the limit on its aliases in one operation. */
export function Costly(aliasLimit: keyof Limits) {
  return Extensions({ aliasLimit });
}

export function aliasLimitOf(field: GraphQLField<unknown, unknown>): keyof Limits | undefined {
  return field.extensions.aliasLimit as keyof Limits | undefined;
}
