import { handlerTypes } from "../../authoring/handler-types.js";
import { link } from "../../rules/link.js";
import { compileFolder } from "./compile-folder.js";
import { type OutputOptions, printResult } from "../terminal/output.js";

export async function run(dir: string, options: OutputOptions): Promise<void> {
  const { program, sources, limits } = await compileFolder(dir);
  if (!program) return;
  const text = await handlerTypes(link(program, limits), sources);
  printResult(options, { text }, text.trimEnd());
}
