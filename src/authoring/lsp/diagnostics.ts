import { type Diagnostic as Shown, DiagnosticSeverity } from "vscode-languageserver";
import type { Diagnostic } from "../../compiler/diagnostic.js";
import type { Analysis } from "./analysis.js";
import type { SourceDocument } from "./source.js";

/** By URI, for every file of the pack. */
export function diagnosticsOf(analysis: Analysis): Map<string, Shown[]> {
  const byUri = new Map(analysis.sources.map(({ uri }) => [uri, [] as Shown[]]));
  for (const diagnostic of analysis.compilation.diagnostics) {
    const source = analysis.byPath.get(diagnostic.path)!;
    byUri.get(source.uri)!.push(show(diagnostic, source));
  }
  return byUri;
}

export function show(diagnostic: Diagnostic, { text }: SourceDocument): Shown {
  const { severity, code, message, hint, line, column, endLine, endColumn } = diagnostic;
  // The compiler's columns leave out a byte order mark. An editor that sends one counts it.
  const at = (row: number, unit: number) => ({
    line: row - 1,
    character: unit - 1 + Number(row === 1 && text.startsWith("\uFEFF")),
  });
  return {
    range: { start: at(line, column), end: at(endLine, endColumn) },
    severity: severity === "ERROR" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    code,
    source: "waybill",
    message: hint === null ? message : `${message}\nhelp: ${hint}`,
  };
}
