import { relative, resolve, sep } from "node:path";
import type { Diagnostic } from "../../compiler/diagnostic.js";

/** A workflow command of GitHub Actions, which shows a diagnostic beside its line. */
export function annotationOf(diagnostic: Diagnostic, dir: string, repository: string): string {
  const { severity, code, message, hint, path, line, column, endLine, endColumn } = diagnostic;
  const properties = {
    file: relative(repository, resolve(dir, path)).replaceAll(sep, "/"),
    line,
    endLine,
    // GitHub takes columns only within one line, and its last one is included.
    ...(line === endLine && { col: column, endColumn: Math.max(column, endColumn - 1) }),
    title: code,
  };
  const listed = Object.entries(properties).map(
    ([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
  );
  const text = hint === null ? message : `${message}\nhelp: ${hint}`;
  const escaped = text.replace(/[%\r\n]/g, encodeURIComponent);
  return `::${severity.toLowerCase()} ${listed.join(",")}::${escaped}`;
}
