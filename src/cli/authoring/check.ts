import { annotationOf } from "./annotations.js";
import { compileFolder } from "./compile-folder.js";
import { counted, type OutputOptions, printResult } from "../terminal/output.js";

export async function run(dir: string, options: OutputOptions & { github?: boolean }) {
  // Excerpts are left out under GitHub too, which would obey a command that it found in one.
  const { diagnostics, files } = await compileFolder(dir, {
    quiet: options.json ?? options.github,
    withSamples: true,
  });
  const repository = process.env.GITHUB_WORKSPACE ?? ".";
  for (const diagnostic of options.github ? diagnostics : []) {
    process.stdout.write(`${annotationOf(diagnostic, dir, repository)}\n`);
  }
  const errors = diagnostics.filter(({ severity }) => severity === "ERROR").length;
  const found = `${counted(errors, "error")}, ${counted(diagnostics.length - errors, "warning")}`;
  printResult(options, diagnostics, `Checked ${counted(files.length, "file")}: ${found}`);
}
