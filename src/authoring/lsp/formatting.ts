import type { TextEdit } from "vscode-languageserver";
import type { Limits } from "../../values/limits.js";
import { format } from "../format/format.js";
import type { SourceDocument } from "./source.js";

/** None for a file with a syntax error. */
export function formatDocument(source: SourceDocument, limits: Limits): TextEdit[] {
  const { text } = format(source, limits);
  if (text === undefined || text === source.text) return [];
  return [{ range: source.rangeOf({ start: 0, end: source.text.length }), newText: text }];
}
