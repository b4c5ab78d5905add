import "reflect-metadata";
import { registerEnumType } from "type-graphql";

export { GraphQLDateTime as DateTime, GraphQLJSON as Json } from "graphql-scalars";

export const NULLABLE = { nullable: true } as const;

/** An enum whose members are the kernel's own words. */
export function enumOf<Member extends string>(
  name: string,
  members: readonly Member[],
  description?: string,
): object {
  const values = Object.fromEntries(members.map((member) => [member, member]));
  registerEnumType(values, { name, description });
  return values;
}

/** A row's id is its time of creation in microseconds. */
export function timeOfId(id: number): number {
  return Math.floor(id / 1000);
}
