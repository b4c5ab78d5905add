import type { Location } from "vscode-languageserver";
import type { Caret } from "./analysis.js";
import { declarationOf, namesakesOf, type Occurrence } from "./name-index.js";

/** The name at the cursor, if a file declares it. */
export function declaredNameAt({ analysis, source, offset }: Caret): Occurrence | undefined {
  const occurrence = analysis.names.at(source.path, offset);
  return occurrence?.builtIn ? undefined : occurrence;
}

export function definitions(cursor: Caret): Location[] {
  const name = declaredNameAt(cursor);
  if (!name) return [];
  const targets = name.uses.length > 0 ? new Set(name.uses) : [name];
  return Array.from(targets, ({ span }) => cursor.analysis.locationOf(span));
}

export function references(cursor: Caret, includeDeclaration: boolean): Location[] {
  const name = declaredNameAt(cursor);
  return (name ? namesakesOf(name) : [])
    .filter((other) => includeDeclaration || declarationOf(other) !== other)
    .map(({ span }) => cursor.analysis.locationOf(span));
}
