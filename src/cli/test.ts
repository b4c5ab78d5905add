import { loadConfig } from "../app/config.js";
import { runScenario, type ScenarioResult } from "../authoring/scenarios/run-scenario.js";
import type { Host } from "../executors/host.js";
import { link } from "../rules/link.js";
import { compileFolder } from "./compile-folder.js";
import { counted, type OutputOptions, printResult } from "./output.js";

interface Options extends OutputOptions {
  grep?: string;
}

export async function run(dir: string, options: Options): Promise<void> {
  const { program, scenarios, limits } = await compileFolder(dir);
  if (!program) return;
  const { grep, json } = options;
  const chosen = scenarios.filter(({ name }) => name.includes(grep?.normalize() ?? ""));
  if (grep !== undefined && chosen.length === 0) {
    console.error(`No scenario has ${JSON.stringify(grep)} in its name.`);
  }

  // What a handler prints is no part of the result.
  globalThis.console = new console.Console(process.stderr);
  // A handler's stray promise belongs to no scenario, and must not cost the others their results.
  process.on("uncaughtException", (error) => console.error(error));
  const release = { number: 1, program, versions: {}, linked: link(program, limits) };
  const surroundings = { release, config: await loadConfig(dir), log: LOG };
  const results: ScenarioResult[] = [];
  for (const scenario of chosen) {
    const result = await runScenario(scenario, surroundings);
    results.push(result);
    if (!json) process.stdout.write(describeResult(result));
  }

  const failed = results.filter(({ passed }) => !passed).length;
  const summary = `${results.length - failed} passed, ${failed} failed`;
  printResult(options, results, `Ran ${counted(results.length, "scenario")}: ${summary}`);
  // Whatever the handlers have left open, such as a pool of connections, must not hold the command.
  process.stdout.write("", () => process.exit(failed > 0 ? 1 : 0));
}

function describeResult({ name, error }: ScenarioResult): string {
  return error === null
    ? `ok    ${name}\n`
    : `FAIL  ${name}\n${error.replace(/^(?=.)/gm, "      ")}\n\n`;
}

const print = (_: object, message: string) => console.error(message);
const LOG: Host["log"] = { debug: () => {}, info: print, warn: print, error: print };
