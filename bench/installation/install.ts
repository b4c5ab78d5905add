import { strictEqual } from "node:assert";
import { join } from "node:path";
import { startServer, waybill } from "../../test/support/cli.js";
import { ownCluster, query } from "../../test/support/postgres.js";
import { clientOf } from "./client.js";

export const PACK = join(import.meta.dirname, "pack");

export type Installation = Awaited<ReturnType<typeof install>>;
export type Server = Awaited<ReturnType<Installation["serve"]>>;

/** Sets up production as its manual says, with default settings, on an empty database. */
export async function install(databaseUrl: string, defer: (cleanUp) => void, dir = PACK) {
  async function run(words: string[], env = {}) {
    const ran = await waybill(words, { env: { DATABASE_URL: databaseUrl, ...env } });
    strictEqual(ran.status, 0, ran.stdout + ran.stderr);
    return ran.stdout.trim();
  }

  async function serve(only?: "api" | "worker", env = {}) {
    const words = ["serve", dir, ...(only ? ["--only", only] : [])];
    const server = await startServer(words, { env: { DATABASE_URL: databaseUrl, ...env } });
    defer(() => server.stop());
    return { url: server.url, pid: server.child.pid as number };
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
  return { databaseUrl, run, serve, connect, sql };
}

/** Runs `measure` on a new PostgreSQL, checks the invariants, and takes it all down again. */
export async function withInstallation<Result>(
  measure: (installation: Installation) => Promise<Result>,
  dir = PACK,
): Promise<Result> {
  const cluster = await ownCluster();
  const cleanUps = [() => cluster.remove()];
  try {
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
