import { loadConfig } from "../../app/config.js";
import { Imports } from "../../app/imports.js";
import { requireFolder } from "../../app/sources.js";
import { describeFailure } from "../terminal/failure.js";
import { runPack, type TestOptions } from "./run-pack.js";

export async function run(dir: string, options: TestOptions & { watch?: boolean }): Promise<void> {
  // What a handler prints is no part of the result.
  globalThis.console = new console.Console(process.stderr);
  // A handler's stray promise belongs to no scenario, and must not cost the others their results.
  process.on("uncaughtException", (error) => console.error(error));
  if (options.watch) return watch(dir, options);

  const hasPassed = await runPack(dir, options, () => loadConfig(dir));
  // Whatever the handlers have left open, such as a pool of connections, must not hold the command.
  process.stdout.write("", () => process.exit(hasPassed ? 0 : 1));
}

async function watch(dir: string, options: TestOptions): Promise<void> {
  await requireFolder(dir);
  const { watchPack } = await import("../../app/watch.js");
  const failed = (error: unknown) => console.error(describeFailure(error));
  const imports = new Imports();
  let running = Promise.resolve();
  // Each run gets its handlers anew, so that none depends on what the last one left in them.
  const again = () =>
    (running = running.then(async () => {
      await runPack(dir, options, () => loadConfig(dir, imports)).catch(failed);
      console.error(`Watching ${dir} for changes.\n`);
    }));
  await watchPack(dir, ".waybill", { codeSaved: again, definitionsSaved: again, failed }, imports);
  await again();
}
