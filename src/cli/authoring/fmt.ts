import { readFile } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { readLimits } from "../../app/limit-settings.js";
import { requireSources } from "../../app/sources.js";
import { format } from "../../authoring/format/format.js";
import type { Diagnostic } from "../../compiler/diagnostic.js";
import { counted, type OutputOptions, printResult } from "../terminal/output.js";
import { printDiagnostics } from "../terminal/print-diagnostics.js";

export async function run(dir: string, options: OutputOptions & { check?: boolean }) {
  const limits = readLimits();
  const files = await requireSources(dir);
  const changed: string[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const { path } of files) {
    const location = join(dir, path);
    // Read afresh, so that what was saved while earlier files were laid out is not overwritten.
    const before = await readFile(location, "utf8");
    const { text, diagnostics: found } = format({ path, text: before }, limits);
    diagnostics.push(...found);
    if (text === undefined || text === before) continue;
    changed.push(path);
    if (!options.check) await writeFileAtomic(location, text);
  }

  if (!options.json) printDiagnostics(diagnostics, dir, files);
  if (diagnostics.length > 0 || (options.check && changed.length > 0)) process.exitCode = 1;
  const broken = new Set(diagnostics.map(({ path }) => path)).size;
  const summary =
    `${options.check ? "Would change" : "Changed"} ${changed.length} of ` +
    counted(files.length, "file") +
    (broken > 0 ? `, and left ${broken} with errors untouched` : "");
  const lines = [...changed.map((path) => join(dir, path)), summary];
  printResult(options, { changed, diagnostics }, lines.join("\n"));
}
