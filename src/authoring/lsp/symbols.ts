import type { DocumentSymbol, SymbolInformation } from "vscode-languageserver";
import { treeOf } from "../../compiler/read-files.js";
import type { Limits } from "../../values/limits.js";
import { LOOKS } from "./kinds.js";
import { flatten, type OutlineItem, outlineOf } from "./outline.js";
import type { SourceDocument } from "./source.js";

export function documentSymbols(source: SourceDocument, limits: Limits): DocumentSymbol[] {
  const symbolOf = ({ kind, name, span, nameSpan, children }: OutlineItem): DocumentSymbol => ({
    name,
    detail: kind,
    kind: LOOKS[kind].symbol,
    range: source.rangeOf(span),
    selectionRange: source.rangeOf(nameSpan),
    children: children.map(symbolOf),
  });
  return outlineOf(treeOf(source, limits).declarations).map(symbolOf);
}

/** Those whose name has the query's letters in that order, in either case. */
export function workspaceSymbols(
  sources: readonly SourceDocument[],
  query: string,
  limits: Limits,
): SymbolInformation[] {
  const letters = Array.from(query.normalize().toLowerCase());
  const matches = (name: string) =>
    Array.from(name.toLowerCase()).reduce(
      (at, letter) => at + Number(letter === letters[at]),
      0,
    ) === letters.length;
  return sources.flatMap((source) =>
    flatten(outlineOf(treeOf(source, limits).declarations))
      .filter(([{ kind, name }]) => kind !== "parameter" && kind !== "begin" && matches(name))
      .map(([{ kind, name, nameSpan }, parent]) => ({
        name,
        kind: LOOKS[kind].symbol,
        location: { uri: source.uri, range: source.rangeOf(nameSpan) },
        containerName: parent?.name,
      })),
  );
}
