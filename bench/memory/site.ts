import { ok, strictEqual } from "node:assert";
import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer, waybill } from "../../test/support/cli.js";
import { query } from "../../test/support/postgres.js";
import { until } from "../../test/support/until.js";
import { clientOf } from "../installation/client.js";
import { PUBLISH } from "../installation/operations.js";
import { memoryMb } from "../installation/usage.js";

export const MEGABYTE = "x".repeat(1_000_000);
const PACK = import.meta.dirname;
const LONGEST_WAIT_MS = 180_000;

const CAPPED = { NODE_OPTIONS: "--max-old-space-size=400" };
const ROOMY = { NODE_OPTIONS: "--max-old-space-size=4000" };
const UNBOUNDED = {
  ...ROOMY,
  WAYBILL_LIMIT_CASE_BYTES: "2000000000",
  WAYBILL_LIMIT_KEPT_BYTES: "2000000000",
};

export type Site = Awaited<ReturnType<typeof openSite>>;

/** An installation with two tenants: one to fill, and one that must not notice. */
export async function openSite(url: string, earlierBuild?: string) {
  const keys: Record<string, string> = {};
  const sql = (text: string, values?: unknown[]) => query(url, text, values);
  let server;
  let clients = [];

  async function run(words: string[], build?: string, env = {}) {
    const ran = await waybill(words, { env: { DATABASE_URL: url, ...CAPPED, ...env }, build });
    strictEqual(ran.status, 0, ran.stdout + ran.stderr);
    return ran.stdout.trim();
  }

  async function serve(env, build?: string) {
    await site.stop();
    await run(["db", "migrate"], build);
    server = await startServer(["serve", PACK], { env: { DATABASE_URL: url, ...env }, build });
    for (const tenant of ["large", "other"].filter((it) => !keys[it])) {
      const rights = ["--tenant", tenant, "--subject", "bench", "--grant", "admin"];
      keys[tenant] = await run(["keys", "create", ...rights], build);
      await run(["deploy", PACK], build, { WAYBILL_URL: server.url, WAYBILL_KEY: keys[tenant] });
    }
    site.admin = site.connect(keys.large);
  }

  const site = {
    sql,
    admin: undefined as ReturnType<typeof clientOf>,
    serveCapped: () => serve(CAPPED),
    /** Stores what only a version with no bounds could have stored. */
    serveUnbounded: () => serve(earlierBuild ? ROOMY : UNBOUNDED, earlierBuild),
    verify: () => run(["db", "verify"]),
    log: () => server?.stderr(),

    /** Deploys the pack with more text, which an earlier version could not compile. */
    async deployWith(text: string) {
      const folder = await mkdtemp(join(tmpdir(), "waybill-memory-"));
      await cp(join(PACK, "jobs.way"), join(folder, "jobs.way"));
      await writeFile(join(folder, "more.way"), text);
      await run(["deploy", folder], undefined, site.admin.env);
      await rm(folder, { recursive: true });
    },

    async loadTable(table: string, csv: string) {
      const folder = await mkdtemp(join(tmpdir(), "waybill-memory-"));
      await writeFile(join(folder, "rows.csv"), csv);
      await run(["table", "load", table, join(folder, "rows.csv")], undefined, site.admin.env);
      await rm(folder, { recursive: true });
    },

    connect(key: string) {
      clients.push(clientOf(server.url, key));
      return clients.at(-1);
    },

    async stop() {
      await Promise.all(clients.map((client) => client.close()));
      await server?.stop("SIGKILL");
      clients = [];
    },

    /** Runs `work` while the other tenant publishes, and says what that cost. */
    async watch(work: () => Promise<string>) {
      const other = site.connect(keys.other);
      const began = performance.now();
      let [longestMs, isDone] = [0, false];
      async function bystand() {
        for (let count = 0; !isDone; count++) {
          const sentAt = performance.now();
          await other.publish("Note", { id: `${began}-${count}`, text: "" });
          longestMs = Math.max(longestMs, performance.now() - sentAt);
          await sleep(100);
        }
      }
      const [outcome] = await Promise.all([work().finally(() => (isDone = true)), bystand()]);
      return {
        outcome,
        seconds: (performance.now() - began) / 1000,
        "other tenant's longest ms": longestMs,
        "server's peak MB": memoryMb(server.child.pid, "peak"),
      };
    },

    until(condition: () => Promise<unknown>) {
      return until(async () => {
        ok(server.child.exitCode === null && !server.child.signalCode, "The server has died");
        await sleep(250);
        return condition();
      }, LONGEST_WAIT_MS);
    },

    /** How many rows of this case pass the test. */
    async count(id: string, table: string, test = "true") {
      const [{ count }] = await sql(
        `select count(*)::int from waybill.${table} where ${test} and tenant = 'large'
           and case_id = (select id from waybill.cases where tenant = 'large' and key = $1)`,
        [JSON.stringify([id])],
      );
      return count;
    },

    /** Sends messages of 1 MB until one is refused, which must name the limit. */
    async fill(client, message: string, fields: object, limit?: string) {
      for (let taken = 0; taken < 370; taken++) {
        const input = { message, payload: { ...fields, text: `${taken}${MEGABYTE}` } };
        const { errors } = await client.send(PUBLISH, { input });
        if (!errors) continue;
        ok(limit && errors[0].message.includes(limit), errors[0].message);
        return taken;
      }
      ok(!limit, "No message was refused");
    },

    async cancel(id: string) {
      const { case: found } = await site.admin.get(
        `{ case(type: "JOB", key: "${id}") { processInstances { id } } }`,
      );
      const [{ id: processId }] = found.processInstances;
      await site.admin.get(`mutation { cancelProcess(id: "${processId}", reason: "full") { id } }`);
      await site.until(() => site.count(id, "processes", "state = 'CANCELLED'"));
    },
  };
  return site;
}
