import { SetupError } from "../../app/setup-error.js";
import { draftScenario, writeScenario } from "../../authoring/replay/write-scenario.js";
import { createApiClient } from "../api-client.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
import { Archive } from "./archive.js";

export async function run(type: string, key: string[], options: OutputOptions): Promise<void> {
  const archive = await Archive.open(createApiClient(), { type, key });
  const name = [type, ...key].join(" ");
  for await (const recording of archive.cases()) {
    if ("why" in recording) throw new SetupError(`${name} cannot be played: ${recording.why}`);
    const tried = await archive.release(archive.index.release!);
    const draft = await archive.withDefinitions(recording, { tried }, (definitions) =>
      draftScenario(recording, definitions),
    );
    const scenario = await writeScenario(draft, tried, tried.sources);
    for (const warning of scenario.warnings) console.error(`warning: ${warning}`);
    return printResult(options, scenario, scenario.text.trimEnd());
  }
  throw new SetupError(`There is no case ${name}`);
}
