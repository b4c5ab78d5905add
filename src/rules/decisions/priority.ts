import type { Comparison } from "../../values/compare.js";
import { fieldsOf, isShaped, withoutNull, type Declarations } from "../../values/declarations.js";
import { fieldOf } from "../../values/fields.js";
import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import { asFields } from "../expect.js";
import { ranksOf } from "./column.js";
import { mustMigrate } from "./new-members.js";

/** Highest first and null last: an enum's order, or that of a record's enum fields in turn. */
export function priorityOf(result: Type, declarations: Declarations): Comparison {
  const type = withoutNull(result);
  if (type.kind === "enum") {
    const members = declarations.members(type.name);
    const rankOf = ranksOf(members);
    const rank = (member: Value) => {
      const found = rankOf(member);
      if (found < members.length || member === null) return found;
      throw mustMigrate("no priority is known for", member as string, type.name);
    };
    return (left, right) => rank(left) - rank(right);
  }
  const ranked = (isShaped(type) ? fieldsOf(type, declarations) : [])
    .filter((field) => withoutNull(field.type).kind === "enum")
    .map((field) => ({ name: field.name, compare: priorityOf(field.type, declarations) }));
  return (left, right) => {
    if (left === null || right === null) return Number(left === null) - Number(right === null);
    for (const { name, compare } of ranked) {
      const order = compare(fieldOf(asFields(left), name), fieldOf(asFields(right), name));
      if (order !== 0) return order;
    }
    return 0;
  };
}
