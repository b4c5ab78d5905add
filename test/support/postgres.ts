import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import pg from "pg";
import { findBinaries } from "../../src/app/postgres/binaries.js";
import { startEmbeddedPostgres } from "../../src/app/postgres/embedded.js";

const clusters = new Set<{ remove(): Promise<void> }>();
let shared: ReturnType<typeof ownCluster> | undefined;
let databaseCount = 0;

/** The URL of a new, empty database in the cluster that the whole run shares. */
export async function freshDatabase(): Promise<string> {
  const url = process.env.TEST_CLUSTER_URL ?? (await (shared ??= ownCluster())).url;
  const name = `test_${process.pid}_${++databaseCount}`;
  await query(url, `create database ${name}`);
  return Object.assign(new URL(url), { pathname: name }).href;
}

/** A cluster that a test may stop or kill. Its `url` stays the same when it starts again. */
export async function ownCluster(fill?: (folder: string) => Promise<unknown>) {
  const folder = mkdtempSync(join(tmpdir(), "waybill-test-"));
  await fill?.(folder);
  let server = await startEmbeddedPostgres(folder);
  const cluster = {
    url: server.url,
    stop: () => server.stop(),
    async start() {
      server = await startEmbeddedPostgres(folder);
    },
    async restart() {
      await cluster.stop();
      await cluster.start();
    },
    /** `kill -9`: the next `start` recovers from the write-ahead log. */
    async kill() {
      process.kill(server.pid, "SIGKILL");
      await server.stop();
    },
    async remove() {
      clusters.delete(cluster);
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  clusters.add(cluster);
  return cluster;
}

/** Where all the server's programs are. `initdb` may be only a link to there. */
export function programFolder(): string {
  return dirname(realpathSync(join(findBinaries(), "initdb")));
}

/** The rows of one statement, run on a connection of its own. */
export async function query(url: string, sql: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

/** Runs in Mocha's main process. Its workers find the cluster through their environment. */
export async function mochaGlobalSetup() {
  const cluster = await (shared = ownCluster());
  clusters.delete(cluster);
  process.env.TEST_CLUSTER_URL = cluster.url;
}

export async function mochaGlobalTeardown() {
  await (await shared)?.remove();
}

export const mochaHooks = {
  async afterAll() {
    await Promise.all([...clusters].map((cluster) => cluster.remove()));
  },
};
