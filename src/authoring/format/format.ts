import { parse } from "../../../grammar/parse.js";
import type { Declaration } from "../../../grammar/syntax/definition.js";
import { tokenize } from "../../../grammar/tokenize.js";
import type { SourceFile } from "../../compiler/compilation.js";
import type { Diagnostic } from "../../compiler/diagnostic.js";
import { readFiles } from "../../compiler/read-files.js";
import { Reporter } from "../../compiler/reporter.js";
import { DEFAULT_LIMITS, type Limits } from "../../values/limits.js";
import { Layout } from "./layout.js";
import { piecesOf } from "./pieces.js";

export interface Formatted {
  /** Undefined if there are diagnostics. */
  readonly text: string | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** Changes only white space and optional commas. The file need not compile, only parse. */
export function format(file: SourceFile, limits: Limits = DEFAULT_LIMITS): Formatted {
  const { path } = file;
  const text = file.text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const report = new Reporter([{ path, text }]);
  const [parsed] = readFiles([{ path, text }], limits, report) ?? [];
  if (!parsed || report.errorCount > 0) {
    return { text: undefined, diagnostics: report.diagnostics() };
  }

  const pieces = piecesOf(parsed.declarations, tokenize(path, text).tokens);
  const formatted = new Layout(text, parsed.comments).file(pieces);

  // Where a keyword is also a name, an optional comma can be all that tells the two apart.
  const { declarations } = parse(path, formatted, limits.sourceDepth);
  const changed = parsed.declarations.find(
    (declaration, index) => meaningOf(declaration) !== meaningOf(declarations[index]),
  );
  if (!changed) return { text: formatted, diagnostics: [] };
  report.error(
    "cannot-format",
    "name" in changed ? changed.name.span : changed.title.span,
    "this would be read differently once it is laid out, since a keyword could be taken for a name",
    "rename what is called after a keyword, and give each `complete` its outcome",
  );
  return { text: undefined, diagnostics: report.diagnostics() };
}

function meaningOf(declaration: Declaration | undefined): string {
  return JSON.stringify(declaration, (key, value: unknown) => {
    if (key === "doc") return undefined;
    // Some words, such as `follow`, are kept only as their span.
    return isSpan(value) ? true : value;
  });
}

function isSpan(value: unknown): boolean {
  return typeof value === "object" && value !== null && "path" in value && "start" in value;
}
