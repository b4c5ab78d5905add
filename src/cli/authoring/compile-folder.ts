import { hasErrors } from "../../app/diagnostics.js";
import { readLimits } from "../../app/limit-settings.js";
import { readSamples } from "../../app/samples.js";
import { requireSources } from "../../app/sources.js";
import { compile } from "../../compiler/compile.js";
import { printDiagnostics } from "../terminal/print-diagnostics.js";

/** Prints the diagnostics unless `quiet`. After an error, `program` is null and the command fails. */
export async function compileFolder(dir: string, { quiet = false, withSamples = false } = {}) {
  const limits = readLimits();
  const files = await requireSources(dir);
  const compilation = compile(files, limits);
  const { samples, diagnostics: ofSamples } = await readSamples(
    dir,
    files,
    withSamples ? compilation : { program: null, samples: [] },
    limits,
  );
  const diagnostics = [...compilation.diagnostics, ...ofSamples];
  const program = hasErrors(ofSamples) ? null : compilation.program;
  if (!quiet) printDiagnostics(diagnostics, dir, files);
  if (!program) process.exitCode = 1;
  return { ...compilation, program, diagnostics, samples, files, limits };
}
