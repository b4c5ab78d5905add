import { assertObjectType, type GraphQLObjectType, type GraphQLSchema } from "graphql";
import type { DefinitionSource } from "../../compiler/compilation.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { releaseNames, type ReleaseNames } from "./names.js";

/** What a release's types and fields are generated from. */
export interface SchemaSource {
  readonly linked: LinkedProgram;
  readonly names: ReleaseNames;
  coreType(name: string): GraphQLObjectType;
  readonly doc: Docs;
}

/** The `///` comment of a definition, or of one of its fields or members. */
export type Docs = (definition: string, part?: string) => string | undefined;

export function docsOf(sources: readonly DefinitionSource[]): Docs {
  const docs = new Map<string, string | undefined>();
  // Roles have a namespace of their own.
  for (const { name, doc, parts } of sources.filter(({ kind }) => kind !== "role")) {
    docs.set(name, doc);
    for (const part of parts) docs.set(`${name}.${part.name}`, part.doc);
  }
  return (definition, part) => docs.get(part ? `${definition}.${part}` : definition);
}

export function catalogueOf(
  linked: LinkedProgram,
  sources: readonly DefinitionSource[],
  core: GraphQLSchema,
): SchemaSource {
  return {
    linked,
    names: releaseNames(linked, core),
    coreType: (name) => assertObjectType(core.getType(name)),
    doc: docsOf(sources),
  };
}
