import { expect } from "chai";
import { PARTS } from "../../src/store/cases/commit-parts.js";
import { commitStatement } from "../../src/store/cases/commit-statement.js";
import { LOAD } from "../../src/store/cases/load-cases.js";
import { ROW_TABLES } from "../../src/store/cases/row-tables.js";
import { FIND } from "../../src/store/indexes/find-cases.js";
import { OWED } from "../../src/store/indexes/read-owed.js";
import { openMigrated } from "../support/migrated.js";

describe("the write path's plans", () => {
  let database;
  before(async () => (database = await openMigrated()));
  after(() => database.close());

  /** The indexes that a statement's plan looks rows up in, and the tables that it reads whole. */
  async function accessOf({ text }) {
    const nulls = [...new Set(text.match(/\$\d+/g))].map(() => "null");
    const [, { rows }] = await database.writePool.query(
      `prepare it as ${text}; explain execute it(${nulls.join()}); deallocate it`,
    );
    const plan = rows.map((row) => row["QUERY PLAN"]).join("\n");
    const scans = plan.matchAll(/using (\w+) on .*(\n\s*Index Cond)?|Seq Scan on \w+/g);
    return [...scans].map(([scan, index, condition]) => (condition ? index : scan));
  }

  it("start no parallel workers, even where a table must be read whole", async () => {
    const both = "select from waybill.arrivals union all select from waybill.destinations limit 1";
    const { rows } = await database.writePool.query(`explain ${both}`);
    expect(JSON.stringify(rows)).to.include("Seq Scan").and.not.include("Gather");
  });

  for (const [state, sql] of [
    ["new", "select"],
    ["known to be empty", "vacuum analyze"],
  ]) {
    it(`look each row up by its own index, though made when the tables are ${state}`, async () => {
      await database.pool.query(sql);
      expect(new Set(await accessOf(LOAD))).to.have.all.keys([
        ...ROW_TABLES.map(({ name }) => `${name}_case`),
        "tenants_pkey",
        "cases_address",
        "fact_parts_version",
        "events_case",
        "dispatches_message_id",
        "tasks_pkey",
      ]);
      expect(await accessOf(commitStatement(PARTS))).to.have.members([
        ...ROW_TABLES.map(({ name }) => `${name}_pkey`),
        "tenants_pkey",
        "cases_pkey",
        "index_entries_pkey",
        "fact_parts_pkey",
      ]);
      const byIndex = ["index_entries_pkey", "cases_pkey", "cases_address", "dispatches_once"];
      expect([...new Set(await accessOf(FIND))]).to.have.members(byIndex);
      expect([...new Set(await accessOf(OWED))]).to.have.members([
        ...byIndex,
        "dispatches_case",
        "dispatches_pkey",
      ]);
    });
  }
});
