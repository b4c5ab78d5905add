import { toMermaid } from "../../authoring/mermaid.js";
import { hasSteps } from "../../ir/catalog.js";
import type { Definition } from "../../ir/definition.js";
import { graphOf } from "../../ir/graph.js";
import { isCall, nodesOf } from "../../ir/tree.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { quote } from "../../values/text.js";
import { compileFolder } from "./compile-folder.js";
import { type OutputOptions, printResult } from "../terminal/output.js";

interface GraphOptions extends OutputOptions {
  readonly role?: boolean;
  /** `true` opens every call. */
  readonly open?: true | readonly string[];
}

export async function run(dir: string, name: string, options: GraphOptions) {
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
  const graph = graphOf(program, definition, { open: callsToOpen(definition, options.open) });
  printResult(options, graph, toMermaid(graph));
}

function callsToOpen(definition: Definition, wanted: GraphOptions["open"] = []): string[] {
  const nodes = hasSteps(definition) ? nodesOf(definition.body) : [];
  const calls = nodes.filter(isCall).map(({ name }) => name);
  if (wanted === true) return calls;
  const names = wanted.map((name) => name.normalize());
  const unknown = names.find((name) => !calls.includes(name));
  if (unknown === undefined) return names;
  const message = `${definition.name} has no call ${quote(unknown)}${didYouMean(unknown, calls)}`;
  throw new Refusal("NOT_FOUND", message);
}
