import { readLimits } from "../../app/limit-settings.js";
import { requireSources } from "../../app/sources.js";
import { compile } from "../../compiler/compile.js";
import { printDiagnostics } from "../terminal/print-diagnostics.js";

/** Prints the diagnostics unless `quiet`. After an error, `program` is null and the command fails. */
export async function compileFolder(dir: string, { quiet = false } = {}) {
  const limits = readLimits();
  const files = await requireSources(dir);
  const compilation = compile(files, limits);
  if (!quiet) printDiagnostics(compilation.diagnostics, dir, files);
  if (!compilation.program) process.exitCode = 1;
  return { ...compilation, files, limits };
}
