import type { SourceFile } from "../compiler/compilation.js";
import { compile } from "../compiler/compile.js";
import { deploy, type Deployment } from "../runtime/deploy/deploy.js";
import { createKey } from "../store/keys.js";
import { Refusal } from "../values/refusal.js";
import type { StartOptions } from "./app.js";
import { loadConfig } from "./config.js";
import { migrate } from "./database.js";
import { hasErrors } from "./diagnostics.js";
import { gitCommit } from "./git-commit.js";
import type { Imports } from "./imports.js";
import { createLog } from "./log.js";
import { listen, type Platform, startPlatform } from "./platform.js";
import { startEmbeddedPostgres } from "./postgres/embedded.js";
import { readSamples } from "./samples.js";
import { readSettings } from "./settings.js";
import { SetupError } from "./setup-error.js";
import type { Teardown } from "./teardown.js";

/** `dev` and the library work in one tenant, under one name in the audit. */
export const LOCAL = { tenant: "default", actor: "local" };

/** Their key has these rights, and so has the library itself. */
export const LOCAL_ADMIN = {
  tenant: LOCAL.tenant,
  subject: LOCAL.actor,
  grants: ["admin"],
  roles: [],
  parties: [],
};

/** Everything in one process, on a database that it brings up to date itself. */
export async function startLocal(
  options: StartOptions,
  teardown: Teardown,
  imports?: Imports,
): Promise<Platform> {
  const settings = readSettings();
  const log = createLog(settings.logLevel ?? "warn");
  const config = await loadConfig(options.dir ?? ".", imports);
  let databaseUrl = options.databaseUrl ?? settings.databaseUrl;
  if (databaseUrl === undefined) {
    const postgres = await startEmbeddedPostgres(options.data ?? ".waybill");
    teardown.defer(() => postgres.stop());
    databaseUrl = postgres.url;
  }
  await migrate(databaseUrl);
  return startPlatform(
    { ...settings, worker: true, sandbox: true, databaseUrl, config, log },
    teardown,
  );
}

export async function deployLocal(
  platform: Platform,
  dir: string,
  files: readonly SourceFile[],
): Promise<Deployment> {
  const { engine, limits } = platform;
  const compilation = compile(files, limits);
  const { samples, diagnostics } = await readSamples(dir, files, compilation, limits);
  const request = { ...LOCAL, files, commit: gitCommit(dir), dryRun: hasErrors(diagnostics) };
  const deployed = await deploy(platform, request, compilation);
  const deployment = { ...deployed, diagnostics: [...deployed.diagnostics, ...diagnostics] };
  if (!hasErrors(deployment.diagnostics)) engine.tables.useSamples(LOCAL.tenant, samples);
  await engine.releases.refresh(LOCAL.tenant);
  if (!hasErrors(deployment.diagnostics)) await bindLocal(platform);
  return deployment;
}

/** Binds the configuration's channels. One that has not changed keeps its version. */
export async function bindLocal(platform: Platform): Promise<void> {
  const { channels = {}, tenants = [LOCAL.tenant] } = platform.engine.config;
  if (!tenants.includes(LOCAL.tenant)) return;
  for (const [channel, binding] of Object.entries(channels)) {
    const { bindChannel } = await import("../runtime/outbox/bind-channel.js");
    await bindChannel(platform, { ...LOCAL, channel, ...binding }).catch((cause: unknown) => {
      if (!(cause instanceof Refusal)) throw cause;
      throw new SetupError(`waybill.config: channels.${channel}: ${cause.message}`, { cause });
    });
  }
}

/** Serves the API on the loopback address, and gives its URL with a new admin key. */
export async function listenLocal(platform: Platform, port: number, teardown: Teardown) {
  const url = await listen(platform, { host: "127.0.0.1", port }, teardown);
  const { key } = await createKey(platform.database.pool, LOCAL_ADMIN);
  return { url, key };
}
