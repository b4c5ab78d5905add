import { compileFolder } from "./compile-folder.js";
import { counted, type OutputOptions, printResult } from "./output.js";

export async function run(dir: string, options: OutputOptions): Promise<void> {
  const { diagnostics, files } = await compileFolder(dir, { quiet: options.json });
  const errors = diagnostics.filter(({ severity }) => severity === "ERROR").length;
  const found = `${counted(errors, "error")}, ${counted(diagnostics.length - errors, "warning")}`;
  printResult(options, diagnostics, `Checked ${counted(files.length, "file")}: ${found}`);
}
