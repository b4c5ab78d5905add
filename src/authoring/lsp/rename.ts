import {
  LSPErrorCodes,
  type Range,
  ResponseError,
  type TextEdit,
  type WorkspaceEdit,
} from "vscode-languageserver";
import { tokenMatcher } from "../../../grammar/chevrotain.js";
import type { Span } from "../../../grammar/syntax/span.js";
import { tokenize } from "../../../grammar/tokenize.js";
import { Identifier } from "../../../grammar/tokens.js";
import type { Compilation } from "../../compiler/compilation.js";
import { compile } from "../../compiler/compile.js";
import { treeOf } from "../../compiler/read-files.js";
import type { Analysis, Caret } from "./analysis.js";
import { namesakesOf } from "./name-index.js";
import { declaredNameAt } from "./navigation.js";

export function prepareRename(cursor: Caret): Range | null {
  const name = declaredNameAt(cursor);
  return name ? cursor.source.rangeOf(name.span) : null;
}

export function rename(cursor: Caret, newName: string): WorkspaceEdit {
  const { analysis } = cursor;
  const name = declaredNameAt(cursor);
  if (!name) throw refusal("Only a name that the pack declares can be renamed.");
  const [token] = tokenize("", newName).tokens;
  if (token?.image !== newName || !tokenMatcher(token, Identifier)) {
    throw refusal(`\`${newName}\` is not a name: use letters, digits and \`_\`.`);
  }
  const broken = analysis.sources.find((one) => treeOf(one, analysis.limits).problems.length > 0);
  if (broken) throw refusal(`${broken.path} has a syntax error, which may hide uses of the name.`);

  const spans = namesakesOf(name).map(({ span }) => span);
  const clash = findClash(analysis, spans, newName);
  if (clash) throw refusal(`\`${newName}\` would clash: ${clash}.`);
  const changes: Record<string, TextEdit[]> = {};
  for (const span of spans) {
    const { uri, range } = analysis.locationOf(span);
    (changes[uri] ??= []).push({ range, newText: newName });
  }
  return { changes };
}

/** Compiles the result, which must have no new error, and in which each name must mean the same. */
function findClash(analysis: Analysis, spans: readonly Span[], newName: string) {
  const edits = new Map<string, Span[]>();
  for (const span of spans) {
    const inFile = edits.get(span.path) ?? [];
    inFile.push(span);
    edits.set(span.path, inFile);
  }
  const files = analysis.sources.map((source) => {
    const { path, text } = source;
    const own = edits.get(path);
    if (!own) return source;
    const kept = own.map(({ start }, index) => text.slice(own[index - 1]?.end ?? 0, start));
    return { path, text: [...kept, text.slice(own.at(-1)!.end)].join(newName) };
  });
  const [before, after] = [analysis.compilation, compile(files, analysis.limits)];

  const known = new Set(errorsOf(before).map(errorKey));
  const error = errorsOf(after).find((one) => !known.has(errorKey(one)));
  if (error) return `${error.message} (${error.path}:${error.line})`;

  const moved = ({ path, start }: Span) =>
    (edits.get(path) ?? [])
      .filter((edit) => edit.start < start)
      .reduce((offset, edit) => offset + newName.length - (edit.end - edit.start), start);
  const [was, is] = [linksOf(before, moved), linksOf(after, ({ start }) => start)];
  const isSame = was.size === is.size && [...was].every((link) => is.has(link));
  return isSame ? undefined : "it would hide another name, or be hidden by one";
}

function errorsOf({ diagnostics }: Compilation) {
  return diagnostics.filter(({ severity }) => severity === "ERROR");
}

function errorKey({ code, path, line }: Compilation["diagnostics"][number]): string {
  return `${code} ${path} ${line}`;
}

function linksOf({ references }: Compilation, startOf: (span: Span) => number): Set<string> {
  const keyOf = (span: Span) => `${span.path}:${startOf(span)}`;
  return new Set(references.map(({ span, declared }) => `${keyOf(span)} ${keyOf(declared)}`));
}

function refusal(message: string): ResponseError {
  return new ResponseError(LSPErrorCodes.RequestFailed, message);
}
