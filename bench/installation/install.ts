import { strictEqual } from "node:assert";
import { join } from "node:path";
import { startServer, waybill } from "../../test/support/cli.js";
import { ownCluster, query } from "../../test/support/postgres.js";
import { clientOf } from "./client.js";
import { cpuMs, databaseCpuMs } from "./usage.js";

export const PACK = join(import.meta.dirname, "pack");

export type Installation = Awaited<ReturnType<typeof install>>;

/** Sets up production as its manual says, with default settings, on an empty database. */
export async function install(databaseUrl: string, defer: (cleanUp) => void, dir = PACK) {
  async function run(words: string[], env = {}, input?: string) {
    const ran = await waybill(words, { env: { DATABASE_URL: databaseUrl, ...env }, input });
    strictEqual(ran.status, 0, ran.stdout + ran.stderr);
    return ran.stdout.trim();
  }

  const pids: number[] = [];

  async function serve(only?: "api" | "worker", env = {}) {
    const words = ["serve", dir, ...(only ? ["--only", only] : [])];
    const server = await startServer(words, { env: { DATABASE_URL: databaseUrl, ...env } });
    defer(() => server.stop());
    pids.push(server.child.pid);
    return { url: server.url, pid: server.child.pid as number, stop: () => server.stop() };
  }

  const keys = new Map<string, string>();

  /** An admin of the tenant, which is created and given the pack if it is new. */
  async function connect({ url }: { url: string }, tenant = "acme") {
    if (!keys.has(tenant)) {
      const rights = ["--tenant", tenant, "--subject", "bench", "--grant", "admin"];
      keys.set(tenant, await run(["keys", "create", ...rights]));
      await run(["deploy", dir], { WAYBILL_URL: url, WAYBILL_KEY: keys.get(tenant) });
    }
    const client = clientOf(url, keys.get(tenant));
    defer(() => client.close());
    return client;
  }

  await run(["db", "migrate"]);
  const sql = (text: string, values?: unknown[]) => query(databaseUrl, text, values);
  const [lasting] = await sql(
    "select pid from pg_stat_activity where backend_type = 'checkpointer'",
  );
  const allCpuMs = () => pids.reduce((sum, pid) => sum + cpuMs(pid), databaseCpuMs(lasting.pid));

  /** How long it takes, and the processor time of the servers and PostgreSQL meanwhile. */
  async function time(work: () => Promise<unknown>) {
    const [began, cpuBefore] = [performance.now(), allCpuMs()];
    await work();
    return { seconds: (performance.now() - began) / 1000, cpuMs: allCpuMs() - cpuBefore };
  }

  return { databaseUrl, run, serve, connect, sql, time };
}

/** Runs `measure` on a new PostgreSQL, checks the invariants, and takes it all down again. */
export async function withInstallation<Result>(
  measure: (installation: Installation) => Promise<Result>,
  dir = PACK,
  serverSettings: Record<string, string> = {},
): Promise<Result> {
  const cluster = await ownCluster();
  const cleanUps = [() => cluster.remove()];
  try {
    for (const [name, value] of Object.entries(serverSettings)) {
      await query(cluster.url, `alter system set ${name} = '${value}'`);
      await cluster.restart();
    }
    const installation = await install(cluster.url, (cleanUp) => cleanUps.push(cleanUp), dir);
    const result = await measure(installation);
    await installation.run(["db", "verify"]);
    return result;
  } finally {
    for (const cleanUp of cleanUps.toReversed()) await cleanUp();
  }
}

// Exiting is what stops the servers and the cluster.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
