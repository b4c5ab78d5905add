// What four times the work on one case costs.
//   --items N      the larger size, by default 4000; the targets are for 12000
//   --shape TEXT   only the shapes whose names match this regular expression
import { join } from "node:path";
import { parseArgs } from "node:util";
import { isCaughtUp } from "../../test/api/finding/pack.js";
import { until } from "../../test/support/until.js";
import { type Client, clientOf } from "../installation/client.js";
import { type Installation, withInstallation } from "../installation/install.js";
import { printTable } from "../report.mjs";
import { type Ask, SHAPES } from "./shapes.js";

const MOST_TIMES = 5;

const { values } = parseArgs({
  options: { items: { type: "string", default: "4000" }, shape: { type: "string", default: "" } },
});

const names = Object.keys(SHAPES).filter((name) => new RegExp(values.shape).test(name));
if (names.length === 0) {
  throw new Error(`--shape must match one of: ${Object.keys(SHAPES).join("; ")}`);
}

const TOTALS = `
  select (pg_current_wal_insert_lsn() - '0/0')::float8 / 1e6 as "WAL MB",
    pg_database_size(current_database())::float8 / 1e6 as "stored MB",
    (select count(*) from waybill.events)::float8 as events`;

/** Otherwise one piece of work would pay for the index entries that earlier ones have left pending. */
const SETTLE_INDEXES = `
  select gin_clean_pending_list(c.oid) from pg_class c join pg_am am on am.oid = c.relam
  where am.amname = 'gin'`;

async function measureAll(installation: Installation) {
  const { serve, connect, run: command } = installation;
  const clients: Client[] = [];
  const asks: Ask[] = [];
  for (const server of [await serve(), await serve("api")]) {
    const rights = ["--tenant", "acme", "--subject", "desk", "--grant", "admin", "--role", "DESK"];
    await connect(server);
    const client = clientOf(server.url, await command(["keys", "create", ...rights]));
    clients.push(client);
    asks.push(async (...request) => Object.values(await client.get(...request))[0]);
  }
  for (const name of names) printTable(await measure(installation, asks, name));
  await Promise.all(clients.map((client) => client.close()));
}

async function measure({ sql, time }: Installation, asks: readonly Ask[], name: string) {
  const { share, run } = SHAPES[name];
  const pool = { query: async (text: string) => ({ rowCount: (await sql(text)).length }) };

  async function cost(id: string, size: number) {
    const [before] = await sql(TOTALS);
    const { cpuMs } = await time(async () => {
      await run(asks, `${id}${names.indexOf(name)}`, size);
      await until(() => isCaughtUp({ database: { pool } }), 60_000);
      await sql(SETTLE_INDEXES);
    });
    const [after] = await sql(TOTALS);
    const grown = Object.keys(after).map((figure) => [figure, after[figure] - before[figure]]);
    return { ...Object.fromEntries(grown), "CPU s": cpuMs / 1000 };
  }

  const size = Math.ceil((Number(values.items) * share) / 4);
  await cost("WARM", size);
  const [small, large] = [await cost("SMALL", size), await cost("LARGE", 4 * size)];
  return Object.keys(small).map((figure) => ({
    shape: `${name}, ${size}`,
    figure,
    once: small[figure],
    "four times": large[figure],
    times: large[figure] / small[figure],
    [`at most ${MOST_TIMES}`]: large[figure] <= MOST_TIMES * small[figure] ? "yes" : "NO",
  }));
}

await withInstallation(measureAll, join(import.meta.dirname, "pack"));
