import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Reached } from "../../authoring/scenarios/reached.js";
import { targetsOf } from "../../authoring/scenarios/targets.js";
import {
  runScenario,
  type ScenarioResult,
  type Surroundings,
} from "../../authoring/scenarios/run-scenario.js";
import type { Stage } from "../../authoring/scenarios/stage.js";
import type { Config } from "../../executors/config.js";
import type { Host } from "../../executors/host.js";
import type { Scenario } from "../../ir/scenario.js";
import { link } from "../../rules/link.js";
import { compileFolder } from "../authoring/compile-folder.js";
import { counted, type OutputOptions, printResult } from "../terminal/output.js";
import { describeCoverage } from "./describe-coverage.js";
import type { TimedResult } from "./junit.js";

export interface TestOptions extends OutputOptions {
  grep?: string;
  coverage?: boolean;
  junit?: string;
}

const print = (_: object, message: string) => console.error(message);
const LOG: Host["log"] = { debug: () => {}, info: print, warn: print, error: print };

/** Compiles a pack, plays its scenarios and reports on them. Gives whether all of them passed. */
export async function runPack(
  dir: string,
  options: TestOptions,
  loadHandlers: () => Promise<Config>,
): Promise<boolean> {
  const { grep, json, junit } = options;
  // An earlier run's report must not pass for that of a run which stops at an error.
  if (junit !== undefined) {
    await mkdir(dirname(junit), { recursive: true });
    await writeFile(junit, "");
  }
  const { program, scenarios, samples, files, limits } = await compileFolder(dir, {
    withSamples: true,
  });
  if (!program) return false;
  const chosen = scenarios.filter(({ name }) => name.includes(grep?.normalize() ?? ""));
  if (grep !== undefined && chosen.length === 0) {
    console.error(`No scenario has ${JSON.stringify(grep)} in its name.`);
  }

  const linked = link(program, limits);
  const reached = options.coverage ? new Reached() : undefined;
  const release = { number: 1, program, versions: {}, linked: reached?.watch(linked) ?? linked };
  const surroundings = { release, samples, config: await loadHandlers(), log: LOG };
  const results: TimedResult[] = [];
  for (const scenario of chosen) {
    const result = await play(scenario, surroundings, reached);
    results.push({ ...result, path: join(dir, scenario.path) });
    if (!json) process.stdout.write(describeResult(result));
  }

  if (junit !== undefined) {
    const { toJunit } = await import("./junit.js");
    await writeFile(junit, toJunit(results));
  }
  if (reached) {
    const coverage = describeCoverage(targetsOf(files, linked, reached), dir);
    (json ? process.stderr : process.stdout).write(`${coverage}\n`);
  }
  const failed = results.filter(({ passed }) => !passed).length;
  const summary = `${results.length - failed} passed, ${failed} failed`;
  printResult(
    options,
    results.map(({ name, passed, error }) => ({ name, passed, error })),
    `Ran ${counted(results.length, "scenario")}: ${summary}`,
  );
  return failed === 0;
}

async function play(scenario: Scenario, surroundings: Surroundings, reached: Reached | undefined) {
  const start = performance.now();
  let world: Stage | undefined;
  const result = await runScenario(scenario, {
    ...surroundings,
    played: (_, stage) => (world = stage),
  });
  if (world) reached?.add(world);
  return { ...result, seconds: (performance.now() - start) / 1000 };
}

function describeResult({ name, error }: ScenarioResult): string {
  return error === null
    ? `ok    ${name}\n`
    : `FAIL  ${name}\n${error.replace(/^(?=.)/gm, "      ")}\n\n`;
}
