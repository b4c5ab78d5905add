import {
  type SemanticTokens,
  SemanticTokensBuilder,
  SemanticTokenTypes,
} from "vscode-languageserver";
import type { Analysis } from "./analysis.js";
import { LOOKS, VALUE } from "./kinds.js";
import { declarationOf } from "./name-index.js";
import type { SourceDocument } from "./source.js";

export const LEGEND = {
  tokenTypes: [...new Set<SemanticTokenTypes>(Object.values(LOOKS).map(({ token }) => token))],
  tokenModifiers: ["declaration", "defaultLibrary"],
};

const [DECLARATION, BUILT_IN] = [1, 2];

/** Names only: they are what a grammar of patterns cannot tell apart, from each other or keywords. */
export function semanticTokens(analysis: Analysis, source: SourceDocument): SemanticTokens {
  const builder = new SemanticTokensBuilder();
  for (const name of analysis.names.in(source.path)) {
    const { start, end } = name.span;
    const declaration = declarationOf(name);
    const { token } = declaration.item ? LOOKS[declaration.item.kind] : VALUE;
    const modifiers = name.builtIn ? BUILT_IN : declaration === name ? DECLARATION : 0;
    const { line, character } = source.document.positionAt(start);
    builder.push(line, character, end - start, LEGEND.tokenTypes.indexOf(token), modifiers);
  }
  return { data: builder.build().data };
}
