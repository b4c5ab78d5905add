import { toMermaid } from "../../authoring/mermaid.js";
import { graphOf } from "../../ir/graph.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { quote } from "../../values/text.js";
import { compileFolder } from "./compile-folder.js";
import { type OutputOptions, printResult } from "../terminal/output.js";

export async function run(dir: string, name: string, options: OutputOptions & { role?: boolean }) {
  const { program } = await compileFolder(dir);
  if (!program) return;
  const candidates = program.definitions.filter(({ kind }) => !options.role || kind === "role");
  const named = candidates.filter((definition) => definition.name === name.normalize());
  // Roles have a namespace of their own.
  const definition = named.find(({ kind }) => kind !== "role") ?? named[0];
  if (!definition) {
    const names = candidates.map((candidate) => candidate.name);
    const wanted = `${options.role ? "role" : "definition"} ${quote(name)}`;
    throw new Refusal("NOT_FOUND", `there is no ${wanted}${didYouMean(name, names)}`);
  }
  const graph = graphOf(program, definition);
  printResult(options, graph, toMermaid(graph));
}
