import { readFileSync } from "node:fs";
import { expect } from "chai";
import { MIGRATIONS } from "../../migrations/index.js";
import { migrateDatabase } from "../../src/store/migrate.js";
import { freshDatabase, query } from "../support/postgres.js";

const CASE = "tenant text, case_id int8, case_type text, case_key text";
const TIMES = "started_at timestamptz, ended_at timestamptz, duration_ms int8";

/** Users' queries rely on these. A column may be added at the end, and nothing else may change. */
const PROMISED = {
  cases: `${CASE}, created_at timestamptz, facts jsonb`,
  decisions: `${CASE}, decision text, version int4, fired_rows _int4, process text, role text,
    evaluated_at timestamptz`,
  event_log: `${CASE}, activity text, occurred_at timestamptz, actor text, kind text, result text,
    role text, process text, started_at timestamptz, sequence int8`,
  process_instances: `${CASE}, process_id int8, process text, release int4, state text, ${TIMES}`,
  tasks: `${CASE}, process_id int8, workflow_id int8, task_id int8, workflow text, step text,
    kind text, skill text, role text, state text, assignee text, actor text, review_decision text,
    attempts int4, due_at timestamptz, overdue bool, ${TIMES}`,
  workflow_instances: `${CASE}, process_id int8, workflow_id int8, workflow text, role text,
    release int4, state text, outcome text, ${TIMES}`,
};

describe("the SQL views", () => {
  let databaseUrl;
  const sql = (text) => query(databaseUrl, text);
  before(async () => migrateDatabase((databaseUrl = await freshDatabase())));

  it("have the columns that are promised, and that the manual names", async () => {
    const views = await sql(`
      select table_name, array_agg(column_name || ' ' || udt_name order by ordinal_position)::text[] as columns
      from information_schema.columns where table_schema = 'waybill_reports' group by 1 order by 1`);
    expect(views.map((it) => [it.table_name, it.columns])).to.eql(
      Object.entries(PROMISED).map(([name, columns]) => [name, columns.split(/,\s+/)]),
    );
    const manual = readFileSync(new URL("../../docs/sql-views.md", import.meta.url), "utf8");
    const [shared, ...sections] = manual.split("\n### ");
    for (const { table_name: name, columns } of views) {
      const text = shared + sections.find((it) => it.startsWith(`\`${name}\``));
      for (const column of columns) expect(text, name).to.include(`\`${column.split(" ")[0]}\``);
    }
  });

  it("cannot be written, even by their owner", async () => {
    for (const name of Object.keys(PROMISED)) {
      const error = await sql(`delete from waybill_reports.${name}`).catch((it) => it);
      expect(error.message, name).to.include("cannot delete from view");
    }
  });

  it("let a later migration retype what they read, and keep users' grants and views", async () => {
    await sql(`
      grant select on waybill_reports.tasks to public;
      create view public.own as select step from waybill_reports.tasks;
      insert into waybill.tenants (tenant) values ('t');
      insert into waybill.cases (tenant, id, stamp, version, type, key, facts, ledger)
      values ('t', 1000, 1, 1, 'BOOKING', '["A", "1"]', '{}', '{}')`);
    class Retype1900000000000 {
      up = (runner) =>
        runner.query("alter table waybill.workflows alter release type integer using release + 0");
      down = () => {};
    }
    MIGRATIONS.push(Retype1900000000000);
    try {
      expect(await migrateDatabase(databaseUrl)).to.eql(["Retype1900000000000"]);
    } finally {
      MIGRATIONS.pop();
    }
    expect(
      await sql(`select case_key, (select count(*)::integer from public.own),
        has_table_privilege('public', 'waybill_reports.tasks', 'select') as granted from waybill_reports.cases`),
    ).to.eql([{ case_key: "A / 1", count: 0, granted: true }]);
  });
});
