import { withoutNull } from "../../values/declarations.js";
import { durationToMs } from "../../values/duration.js";
import type { Field, Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import { factNamed } from "../facts/fact-sql.js";
import type { Bind } from "../reads/select.js";

/** A fact, and then a field of each record on the way to a value. */
export type FactPath = readonly Field[];

/** The facts of the case `c`. Only `jsonAt` also finds those that are in parts. */
export const FACTS = "c.facts";

/** Texts are put in order by their beginnings, so that one fits in an index and in a cursor. */
export const SORTED_CHARACTERS = 200;

/** No number is longer. A text that is would not fit in an index, or in a `numeric`. */
const NUMBER_CHARACTERS = 2000;

const ALWAYS_SMALL = new Set<Type["kind"]>(["Bool", "Int", "Date", "Instant", "Duration", "enum"]);

/** The jsonb at a path. What was declared after the value was written has its default. */
export function jsonAt(root: string, path: FactPath, bind: Bind): string {
  return path.reduce((json, { name, type, default: initial = null }) => {
    const key = `${bind(name)}::text`;
    const mayBeLarge = json === FACTS && !ALWAYS_SMALL.has(withoutNull(type).kind);
    const stored = mayBeLarge ? factNamed("c", key) : `(${json} -> ${key})`;
    if (initial === null) return stored;
    if (json === FACTS) return `coalesce(${stored}, ${bind(JSON.stringify(initial))}::jsonb)`;
    // Joined to a record that is null, the default gives a list, which has no such field.
    return `((${bind(JSON.stringify({ [name]: initial }))}::jsonb || ${json}) -> ${key})`;
  }, root);
}

export function typeAt(path: FactPath): Type {
  return withoutNull(path.at(-1)!.type);
}

/** The SQL type in which values of a scalar type compare as the language compares them. */
export function comparedAs({ kind }: Type): "numeric" | "text" {
  return kind === "Int" || kind === "Decimal" || kind === "Duration" ? "numeric" : "text";
}

/** A jsonb scalar in that SQL type. One that a case stored under another type is null. */
export function comparable(json: string, type: Type): string {
  const text = `((${json} #>> '{}') collate "C")`;
  switch (type.kind) {
    case "Int":
    case "Decimal":
      return `case when octet_length(${text}) <= ${NUMBER_CHARACTERS} and ${text} ~ '^-?[0-9]+([.][0-9]+)?$'
        then ${text}::numeric end`;
    case "Duration":
      return `case when ${text} ~ '^-?P(?=.)([0-9]{1,9}D)?(T(?=.)([0-9]{1,2}H)?([0-9]{1,2}M)?([0-9]{1,2}([.][0-9]{1,3})?S)?)?$'
        then extract(epoch from ltrim(${text}, '-')::interval) * case when ${text} ^@ '-' then -1000 else 1000 end end`;
    case "Instant":
      // Without its Z, a whole second comes before its fractions.
      return `rtrim(${text}, 'Z')`;
    default:
      return text;
  }
}

/** What `comparable` makes of a canonical value, as a parameter's text. */
export function comparableOf(value: Value, { kind }: Type): string {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (kind === "Duration") return String(durationToMs(text));
  return kind === "Instant" ? text.slice(0, -1) : text;
}

/** What the case `c` is put in order by. */
export function sortValue(path: FactPath, bind: Bind): string {
  const type = typeAt(path);
  return sortable(comparable(jsonAt(FACTS, path, bind), type), type);
}

export function sortable(value: string, type: Type): string {
  return comparedAs(type) === "text" ? `left(${value}, ${SORTED_CHARACTERS})` : value;
}
