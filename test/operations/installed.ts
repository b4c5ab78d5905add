import { expect } from "chai";
import { readSources } from "../../src/app/sources.js";
import { deploy } from "../../src/runtime/deploy/deploy.js";
import { Database } from "../../src/store/database.js";
import { createKey } from "../../src/store/keys.js";
import { migrateDatabase } from "../../src/store/migrate.js";
import { verifyDatabase } from "../../src/store/verify.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { graphql, startServer, waybill } from "../support/cli.js";
import { until } from "../support/until.js";

const tenant = "acme";

/** The warnings and errors in a process's log. */
export function faultsOf(server: { stderr(): string }): string[] {
  return server.stderr().match(/^.*"level":"(warn|error|fatal)".*$/gm) ?? [];
}

/** A migrated database with an admin's key, on which real processes serve the pack in `dir`. */
export async function attach(databaseUrl: string, dir: string, settings = {}) {
  await migrateDatabase(databaseUrl);
  const database = await Database.open({ databaseUrl, preparedStatements: false });
  const { key } = await createKey(database.pool, { tenant, subject: "test", grants: ["admin"] });
  const env = { DATABASE_URL: databaseUrl, ...settings };
  const site = {
    databaseUrl,
    database,
    key,
    servers: [],
    /** Where requests go: the newest process that has an API. */
    url: undefined,
    async serve(words = [], more = {}) {
      const server = await startServer(["serve", dir, ...words], { env: { ...env, ...more } });
      site.servers.push(server);
      if (!words.includes("worker")) site.url = server.url;
      return server;
    },
    /** The result of a `waybill db` command, which must succeed. */
    async db(...words) {
      const { status, stdout, stderr } = await waybill(["db", ...words, "--json"], { env });
      expect(status, stderr).to.equal(0);
      return JSON.parse(stdout);
    },
    ask: async (text, variables?) => Object.values(await graphql(site, text, variables))[0],
    publish: (message, payload, id?) =>
      site.ask("mutation($input: PublishInput!) { publish(input: $input) { duplicate } }", {
        input: { message, payload, id },
      }),
    sql: async (text, values?) => (await database.pool.query(text, values)).rows,
    count: async (from) => (await site.sql(`select count(*) from waybill.${from}`))[0].count,
    completed: (count) =>
      until(
        async () => (await site.count("processes where state = 'COMPLETED'")) === count,
        40_000,
      ),
    verify: async () => expect(await verifyDatabase(database)).to.deep.equal([]),
    async close() {
      await Promise.all(site.servers.map((server) => server.stop("SIGKILL")));
      await database.close();
    },
  };
  return site;
}

/** The same, with the pack deployed. */
export async function installPack(databaseUrl: string, dir: string, settings = {}) {
  const site = await attach(databaseUrl, dir, settings);
  const services = { database: site.database, feed: { committed() {} }, limits: DEFAULT_LIMITS };
  const files = await readSources(dir);
  const { diagnostics } = await deploy(services, { tenant, actor: "test", files });
  expect(diagnostics.filter(({ severity }) => severity === "ERROR")).to.deep.equal([]);
  return site;
}
