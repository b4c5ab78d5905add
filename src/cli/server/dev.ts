import { loadConfig } from "../../app/config.js";
import { hasErrors } from "../../app/diagnostics.js";
import { openFolder, type OpenFolder } from "../../app/folder.js";
import { Imports } from "../../app/imports.js";
import { bindLocal, deployLocal, listenLocal, startLocal } from "../../app/local.js";
import type { Platform } from "../../app/platform.js";
import { SetupError } from "../../app/setup-error.js";
import { readSources, requireSources } from "../../app/sources.js";
import { type Watchers, watchPack } from "../../app/watch.js";
import type { SourceFile } from "../../compiler/compilation.js";
import { describeDeployment } from "../releases/describe-deployment.js";
import { describeFailure } from "../terminal/failure.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
import { printDiagnostics } from "../terminal/print-diagnostics.js";
import { runServer } from "./run-server.js";

export function run(dir: string, options: OutputOptions & { port: number; data: string }) {
  return runServer(async (teardown) => {
    const files = await readSources(dir);
    const imports = new Imports();
    const platform = await startLocal({ dir, data: options.data }, teardown, imports);
    if (files.length === 0) console.error(`There are no .way files in ${dir} yet.`);
    else await deployAndTell(platform, dir, files);

    const folder = openFolder(dir);
    const { url, key } = await listenLocal({ ...platform, folder }, options.port, teardown);
    const watchers = reloaders(platform, dir, folder, imports);
    teardown.defer(await watchPack(dir, options.data, watchers, imports));
    const { databaseUrl } = platform;
    printResult(options, { url, key, databaseUrl }, welcome(url, key));
    return platform;
  });
}

function welcome(url: string, key: string): string {
  return `Waybill is ready, and deploys again on each save.

  Console  ${url}/#key=${key}
  GraphQL  ${url}/graphql

For other commands, as an admin of tenant default:

  export WAYBILL_URL=${url} WAYBILL_KEY=${key}
`;
}

async function deployAndTell(platform: Platform, dir: string, files: SourceFile[]): Promise<void> {
  const deployment = await deployLocal(platform, dir, files);
  printDiagnostics(deployment.diagnostics, dir, files);
  if (hasErrors(deployment.diagnostics)) throw new SetupError(describeDeployment(deployment));
  console.error(describeDeployment(deployment));
}

/** A save that fails is shown, and what was running before it goes on. */
function reloaders(
  platform: Platform,
  dir: string,
  folder: OpenFolder,
  imports: Imports,
): Watchers {
  const failed = (error: unknown) => console.error(describeFailure(error));
  async function reloadHandlers() {
    platform.engine.config = await loadConfig(dir, imports);
    await bindLocal(platform);
    console.error("Reloaded the handlers.");
  }
  async function redeploy() {
    await deployAndTell(platform, dir, await folder.betweenSaves(() => requireSources(dir)));
  }
  return {
    codeSaved: () => reloadHandlers().catch(failed),
    definitionsSaved: () => redeploy().catch(failed),
    failed,
  };
}
