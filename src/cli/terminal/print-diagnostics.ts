import { renderDiagnostics } from "../../app/diagnostics.js";
import type { SourceFile } from "../../compiler/compilation.js";
import type { Diagnostic } from "../../compiler/diagnostic.js";

export function printDiagnostics(
  diagnostics: readonly Diagnostic[],
  dir: string,
  files: readonly SourceFile[],
): void {
  if (diagnostics.length === 0) return;
  const colour = process.stderr.isTTY && process.stderr.hasColors();
  console.error(`${renderDiagnostics(diagnostics, { dir, files, colour })}\n`);
}
