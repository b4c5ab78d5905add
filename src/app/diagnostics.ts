import { join } from "node:path";
import type { SourceFile } from "../compiler/compilation.js";
import type { Diagnostic } from "../compiler/diagnostic.js";
import { renderDiagnostic } from "../compiler/render-diagnostic.js";

/** With their excerpts, and with paths from the working folder, which a terminal can follow. */
export function renderDiagnostics(
  diagnostics: readonly Diagnostic[],
  { dir, files, colour }: { dir: string; files: readonly SourceFile[]; colour: boolean },
): string {
  const texts = new Map(files.map(({ path, text }) => [path, text]));
  return diagnostics
    .map((diagnostic) => {
      const text = texts.get(diagnostic.path) ?? "";
      return renderDiagnostic({ ...diagnostic, path: join(dir, diagnostic.path) }, text, {
        colour,
      });
    })
    .join("\n\n");
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "ERROR");
}
