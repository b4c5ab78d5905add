import type { Definition, DefinitionOf, Program } from "../ir/definition.js";
import { normalText } from "../values/text.js";
import type { LinkedProgram } from "./linked-program.js";

export type ProgramLookup = Pick<LinkedProgram, "find" | "get" | "all">;

/** A program's definitions, by kind and name. */
export function catalogueOf(program: Program): ProgramLookup {
  const kinds = new Map<string, { named: Map<string, Definition>; all: Definition[] }>();
  for (const definition of program.definitions) {
    const entry = kinds.get(definition.kind) ?? { named: new Map(), all: new Array<Definition>() };
    kinds.set(definition.kind, entry);
    entry.named.set(definition.name, definition);
    entry.all.push(definition);
  }

  function find<Kind extends Definition["kind"]>(kind: Kind, name: string) {
    const named = kinds.get(kind)?.named;
    // The name may come from outside, in another spelling.
    return (named?.get(name) ?? named?.get(normalText(name))) as DefinitionOf<Kind> | undefined;
  }

  return {
    find,
    get(kind, name) {
      const definition = find(kind, name);
      if (!definition) throw new Error(`the program has no ${kind} ${name}`);
      return definition;
    },
    all: <Kind extends Definition["kind"]>(kind: Kind) =>
      (kinds.get(kind)?.all ?? []) as DefinitionOf<Kind>[],
  };
}
