import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "chai";
import pg from "pg";
import { migrateDatabase } from "../../../src/store/migrate.js";
import { restore } from "../../operations/backup.js";
import { freshDatabase, query } from "../../support/postgres.js";
import { dice } from "../../support/random/dice.js";
import { insertEvents, openNode } from "./node.js";

const DUMP = join(import.meta.dirname, "../../operations/dump/0.1.0.sql.gz");

const FILTERS = [
  {},
  { kinds: ["TASK_CHANGED"] },
  { kinds: ["RELEASE_DEPLOYED", "RULE_FIRED", "ALERT_RAISED"] },
  { caseType: "RUN" },
  { process: "RUNNING" },
  { role: "DESK" },
  { role: "EDGE" },
  { kinds: ["RULE_FIRED"], caseType: "BOOKING", process: "RUNNING", role: "DESK" },
];

describe("the history of a database that was upgraded from 0.1.0", () => {
  let url, node;

  /** The role EDGE is told of only in the first and the last position of each block of 64. */
  async function write(from, to) {
    const random = dice(from);
    const client = new pg.Client(url);
    await client.connect();
    for (let position = from; position <= to; position++) {
      const events = Array.from({ length: 1 + random.below(2) }, () => ({
        tenant: random.pick(["acme", "acme", "other"]),
        kind: random.pick(["TASK_CHANGED", "RULE_FIRED", "ALERT_RAISED"]),
        process: random.pick(["RUNNING", null]),
        role: random.pick(["DESK", null]),
      }));
      const isEdge = [0, 63].includes(position % 64);
      await insertEvents(client, ...events, ...(isEdge ? [{ role: "EDGE" }] : []));
      if (random.chance(20)) await client.query("select waybill.sequence_commits()");
    }
    await client.end();
  }

  before(async () => {
    restore((url = await freshDatabase()), gunzipSync(readFileSync(DUMP)).toString());
    await write(6, 140);
    await migrateDatabase(url);
    await write(141, 200);
    node = await openNode(url);
  });
  after(() => node.close());

  for (const filter of FILTERS) {
    it(`is whole and in order, in pages of any size, by ${JSON.stringify(filter)}`, async () => {
      const stored = await query(
        url,
        `select commit_id || ' ' || n as place from waybill.events join waybill.commits on id = commit_id
         where tenant = 'acme' and ($1::text[] isnull or kind = any ($1))
           and ($2::text isnull or case_type = $2) and ($3::text isnull or process = $3)
           and ($4::text isnull or role = $4)
         order by position, n`,
        [filter.kinds, filter.caseType, filter.process, filter.role],
      );
      expect(stored.length).to.be.above(5);
      for (const first of [stored.length < 50 ? 1 : 7, 100]) {
        const events = [];
        for (let page; page?.hasNextPage ?? true; events.push(...page.events)) {
          page = await node.feed.page({
            tenant: "acme",
            filter,
            first,
            after: events.at(-1)?.cursor,
          });
        }
        expect(events.map(({ commitId, offset }) => `${commitId} ${offset}`)).to.eql(
          stored.map(({ place }) => place),
        );
      }
    });
  }
});
