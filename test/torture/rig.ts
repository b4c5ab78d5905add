import { readFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { folderWith } from "../support/folder.js";
import { ownCluster } from "../support/postgres.js";
import { clientOf } from "./client.js";
import { startCuttingProxy } from "./cutting-proxy.js";
import { deploy, prepareDatabase } from "./prepare.js";
import { Supervised } from "./supervised.js";

const PACK = join(import.meta.dirname, "pack");

export type Rig = Awaited<ReturnType<typeof buildRig>>;

/** An API and three workers, which reach a cluster of their own through the proxy. */
export async function buildRig(report: (line: string) => void) {
  const cluster = await ownCluster();
  const key = await prepareDatabase(cluster.url);
  const proxy = await startCuttingProxy(cluster.url);
  const observer = new pg.Pool({ connectionString: cluster.url }).on("error", () => {});
  const journal = join(folderWith(), "journal");
  const env = { DATABASE_URL: proxy.url, TORTURE_JOURNAL: journal };
  const complaints: string[] = [];
  function complain(complaint: string): void {
    complaints.push(complaint);
    report(complaint);
  }
  const [api, ...workers] = ["api", "worker", "worker", "worker"].map(
    (part) => new Supervised(["serve", PACK, "--only", part], env, complain),
  );
  const client = clientOf(api, key);
  const processes = [api, ...workers];
  const stopping = new AbortController();
  const killAll = () => Promise.all(processes.map((it) => it.close()));
  // One that is frozen would not obey a gentler signal.
  process.once("exit", () => void killAll());
  return {
    cluster,
    proxy,
    api,
    workers,
    key,
    client,
    journal,
    complaints,
    complain,
    /** Reads the database directly. It rejects while the database is away. */
    look: async (sql: string, values?: unknown[]) => (await observer.query(sql, values)).rows,
    /** Aborted when the run is over, however it ends. */
    signal: stopping.signal,
    async start() {
      await Promise.all(processes.map((it) => it.start()));
      await deploy(client, readFileSync(join(PACK, "load.way"), "utf8"));
    },
    /** Leaves only the database running. */
    async halt() {
      stopping.abort();
      await killAll();
      proxy.close();
      if (!observer.ending) await observer.end();
    },
  };
}
