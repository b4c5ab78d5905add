import { createRequire } from "node:module";
import type { FastifyInstance } from "fastify";
import type { Logger } from "pino";
import type { Folder } from "../api/console/folder.js";
import type { Config } from "../executors/config.js";
import type { Engine } from "../runtime/engine.js";
import { Feed } from "../runtime/feed/feed.js";
import { startEngine } from "../runtime/start-engine.js";
import type { Database } from "../store/database.js";
import { openDatabase } from "./database.js";
import type { Settings } from "./settings.js";
import { SetupError } from "./setup-error.js";
import type { Teardown } from "./teardown.js";

/** The parts of one process, which `dev`, `serve` and the library all put together alike. */
export interface Platform extends Settings {
  readonly databaseUrl: string;
  readonly database: Database;
  readonly feed: Feed;
  readonly engine: Engine;
  /** What the console may read and save, under `dev`. */
  readonly folder?: Folder;
  readonly log: Logger;
}

export interface PlatformOptions extends Settings {
  readonly databaseUrl: string;
  readonly config: Config;
  /** Whether this process runs tasks and timers. */
  readonly worker: boolean;
  /** Whether a channel with no binding goes to the sandbox. */
  readonly sandbox?: boolean;
  readonly log: Logger;
}

export async function startPlatform(
  options: PlatformOptions,
  teardown: Teardown,
): Promise<Platform> {
  const { databaseUrl, listenUrl = databaseUrl, log } = options;
  const database = await openDatabase(options);
  teardown.defer(() => database.close());
  const feed = await Feed.open({ database, listenUrl, log });
  teardown.defer(() => feed.close());
  const engine = await startEngine({ ...options, database, feed });
  teardown.defer(() => engine.stop());
  return { ...options, database, feed, engine };
}

/** Serves the API and gives its URL. A process that never calls this loads no GraphQL. */
export async function listen(
  platform: Platform,
  address: Address,
  teardown: Teardown,
): Promise<string> {
  loadGraphqlForProduction();
  const { createServer } = await import("../api/server.js");
  return open(await createServer(platform), address, teardown);
}

/**
 * Unless NODE_ENV says `production` as it loads, graphql looks for a second copy of itself in each
 * test of a type. The variable is put back, since handlers share this process.
 */
function loadGraphqlForProduction(): void {
  const { env } = process;
  process.env = { ...env, NODE_ENV: "production" };
  try {
    createRequire(import.meta.url)("graphql");
  } finally {
    process.env = env;
  }
}

/** Serves only the probes and the metrics, and gives their URL. */
export async function listenAsWorker(
  platform: Platform,
  address: Address,
  teardown: Teardown,
): Promise<string> {
  const { createWorkerServer } = await import("../api/operations/worker-server.js");
  return open(await createWorkerServer(platform), address, teardown);
}

interface Address {
  readonly host: string;
  readonly port: number;
}

function open(server: FastifyInstance, { host, port }: Address, teardown: Teardown) {
  teardown.defer(() => server.close());
  return server.listen({ host, port }).catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === "EADDRINUSE" ? "it is in use. Choose another" : cause.message;
    throw new SetupError(`Cannot listen on port ${port} of ${host}: ${reason}.`, { cause });
  });
}
