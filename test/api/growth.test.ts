import { readFileSync } from "node:fs";
import { expect } from "chai";
import pg from "pg";
import config from "../../bench/growth/pack/waybill.config.mjs";
import { SHAPES } from "../../bench/growth/shapes.js";
import { createKey } from "../../src/store/keys.js";
import { verifyDatabase } from "../../src/store/verify.js";
import { until } from "../support/until.js";
import { isCaughtUp } from "./finding/pack.js";
import { startApi } from "./support/api.js";

const PACK = readFileSync(new URL("../../bench/growth/pack/growth.way", import.meta.url), "utf8");

/** A trigger adds up each value that a statement writes to the tables that hold facts. */
const COUNT_WRITES = `
  create table public.written (bytes integer);
  create function public.count_write() returns trigger language plpgsql as $$ begin
    insert into public.written select sum(octet_length(now.value::text)) from jsonb_each(to_jsonb(new)) now
    where tg_op = 'INSERT' or now.value is distinct from to_jsonb(old) -> now.key;
    return null;
  end $$;
  ${[
    "cases",
    "fact_parts",
    "events",
    "tasks",
    "frames",
    "case_words",
    "part_words",
    "index_entries",
  ]
    .map(
      (table) => `create trigger counted after insert or update on waybill.${table}
        for each row execute function public.count_write();`,
    )
    .join("")}`;

describe("four times the work on a case @long", () => {
  let nodes, asks, client;

  before(async () => {
    const first = await startApi({ config });
    nodes = [first, await startApi({ config, databaseUrl: first.databaseUrl })];
    const { name: tenant } = await first.tenant(PACK);
    const rights = { tenant, subject: "desk", grants: ["admin"], roles: ["DESK"] } as const;
    const { key } = await createKey(first.database.pool, rights);
    asks = nodes.map((node) => (query, variables) => node.as(key).get(query, variables));
    await (client = new pg.Client(first.databaseUrl)).connect();
    await client.query(COUNT_WRITES);
  });
  after(async () => {
    await client.end();
    for (const node of nodes) await node.stop();
  });

  for (const [number, [name, { share, run }]] of Object.entries(SHAPES).entries()) {
    it(`writes at most five times the bytes and events: ${name}`, async () => {
      async function cost(id: string, size: number) {
        await client.query("truncate public.written");
        await run(asks, id, size * share);
        await until(() => isCaughtUp(nodes[0]));
        const { rows } = await client.query(
          `select (select sum(bytes)::float8 from public.written) as bytes, count(*)::float8 as events
           from waybill.events e join waybill.cases c on c.id = e.case_id where c.key = $1`,
          [JSON.stringify([id])],
        );
        return rows[0];
      }
      const [small, large] = [await cost(`S${number}`, 300), await cost(`L${number}`, 1200)];
      expect(large.bytes / small.bytes).to.be.within(2, 5);
      expect(large.events / small.events).to.be.within(2, 5);
      expect(await verifyDatabase(nodes[0].database)).to.eql([]);
    });
  }
});
