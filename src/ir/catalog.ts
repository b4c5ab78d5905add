import type { Definition, DefinitionOf, Program } from "./definition.js";
import { versionKey } from "./release.js";

const catalogs = new WeakMap<Program, ReadonlyMap<string, Definition>>();

export function findDefinition<Kind extends Definition["kind"]>(
  program: Program,
  kind: Kind,
  name: string,
): DefinitionOf<Kind> | undefined {
  let catalog = catalogs.get(program);
  if (!catalog) {
    catalog = new Map(program.definitions.map((it) => [versionKey(it.kind, it.name), it]));
    catalogs.set(program, catalog);
  }
  return catalog.get(versionKey(kind, name)) as DefinitionOf<Kind> | undefined;
}

export type Shape = DefinitionOf<"type" | "message" | "case" | "table">;

/** What a record type's name stands for. */
export function findShape(program: Program, name: string): Shape | undefined {
  return (
    findDefinition(program, "type", name) ??
    findDefinition(program, "message", name) ??
    findDefinition(program, "case", name) ??
    findDefinition(program, "table", name)
  );
}

export function hasSteps(it: Definition): it is DefinitionOf<"workflow" | "flow" | "router"> {
  return it.kind === "workflow" || it.kind === "flow" || it.kind === "router";
}
