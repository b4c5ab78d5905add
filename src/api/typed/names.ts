import { specifiedScalarTypes, type GraphQLObjectType, type GraphQLSchema } from "graphql";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { withoutNull } from "../../values/declarations.js";
import type { Type } from "../../values/type.js";
import { SCALARS } from "./scalars.js";
import { camelCase, capitalised, plural, spell } from "./spelling.js";

/** What is to be named, and the name that it would like. */
type Wish = readonly [key: string, wanted: string];

/** Gives the name of a key that was among the wishes. */
export type Names = (key: string) => string;

/**
 * Names the members of one GraphQL namespace. Of those who want the same name the first gets it,
 * and the others add `_` until theirs is free, without taking a name that anyone else wanted.
 */
export function allot(wishes: readonly Wish[], reserved: readonly string[] = []): Names {
  const taken = new Set(reserved);
  const names = new Map<string, string>();
  const give = (key: string, name: string): void => {
    taken.add(name);
    names.set(key, name);
  };
  const spelt = wishes.map(([key, wanted]): Wish => [key, spell(wanted)]);
  for (const [key, name] of spelt) if (!taken.has(name)) give(key, name);
  for (const [key, wanted] of spelt.filter(([key]) => !names.has(key))) {
    let name = wanted;
    while (taken.has(name)) name = spell(`${name}_`);
    give(key, name);
  }
  return (key) => names.get(key)!;
}

/** For fields and members, which would like to be called as they are written. */
export function asWritten(names: readonly string[]): Wish[] {
  return names.map((name) => [name, name]);
}

type TypeUse = "case" | "connection" | "edge" | "input" | "value" | "caseWhere" | "order" | "where";

/** Types that give the same text here share the input type of their filters. */
export function filteredAs(given: Type): string {
  const type = withoutNull(given);
  if (type.kind === "list") return `${filteredAs(type.item)} List`;
  return "name" in type ? type.name : `$${type.kind}`;
}

function filteredWithin(given: Type): string[] {
  const type = withoutNull(given);
  return [filteredAs(type), ...(type.kind === "list" ? filteredWithin(type.item) : [])];
}

export interface ReleaseNames {
  type(use: TypeUse, definition: string): string;
  query(use: "one" | "list", caseType: string): string;
  readonly subscription: Names;
  readonly mutation: Names;
}

/** Of the whole release, so that a thing has one name whoever is looking. */
export function releaseNames(linked: LinkedProgram, core: GraphQLSchema): ReleaseNames {
  const cases = linked.all("case");
  const records = [...linked.all("message"), ...linked.all("type"), ...linked.all("table")];
  const wishes = (
    use: string,
    definitions: readonly { name: string }[],
    wanted: (name: string) => string,
  ) => definitions.map(({ name }): Wish => [`${use} ${name}`, wanted(name)]);
  const typeName = (name: string) => capitalised(camelCase(name));

  const fields = [...cases, ...records].flatMap((it) => it.fields);
  const filtered = [...new Set(fields.flatMap(({ type }) => filteredWithin(type)))].sort();

  const types = allot(
    [
      ...wishes("case", cases, typeName),
      ...wishes("connection", cases, (name) => `${typeName(name)}Connection`),
      ...wishes("edge", cases, (name) => `${typeName(name)}Edge`),
      ...wishes("input", records, (name) => `${name}Input`),
      ...wishes("value", [...linked.all("enum"), ...records], (name) => name),
      // A case's name is also the type of a record of its facts.
      ...wishes("value", cases, (name) => `${typeName(name)}Facts`),
      ...wishes("input", cases, (name) => `${typeName(name)}FactsInput`),
      ...wishes("caseWhere", cases, (name) => `${typeName(name)}Where`),
      ...wishes("order", cases, (name) => `${typeName(name)}Order`),
      ...filtered.map((it): Wish => [`where ${it}`, `${it.replace(/[$ ]/g, "")}Where`]),
    ],
    [
      ...Object.keys(core.getTypeMap()),
      ...[...specifiedScalarTypes, ...Object.values(SCALARS)].map(({ name }) => name),
    ],
  );
  const queries = allot(
    [...wishes("one", cases, camelCase), ...wishes("list", cases, (it) => plural(camelCase(it)))],
    fieldNames(core.getQueryType()),
  );
  return {
    type: (use, definition) => types(`${use} ${definition}`),
    query: (use, caseType) => queries(`${use} ${caseType}`),
    subscription: allot(
      cases.map(({ name }) => [name, `${camelCase(name)}Changed`]),
      fieldNames(core.getSubscriptionType()),
    ),
    mutation: allot(
      linked.all("message").map(({ name }) => [name, `publish${capitalised(name)}`]),
      fieldNames(core.getMutationType()),
    ),
  };
}

function fieldNames(root: GraphQLObjectType | null | undefined): string[] {
  return Object.keys(root?.getFields() ?? {});
}
