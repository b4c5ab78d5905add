import { expect } from "chai";
import { Logger, runMigrations } from "graphile-worker";
import pg from "pg";
import { migrate, openDatabase } from "../../src/app/database.js";
import { MIGRATIONS } from "../../migrations/index.js";
import { Database } from "../../src/store/database.js";
import { isBreaking } from "../../src/store/formats.js";
import { WANTED_CASE } from "../../src/store/cases/load-cases.js";
import { refusalOf } from "../runtime/installation.js";
import { freshDatabase, query } from "../support/postgres.js";
import { until } from "../support/until.js";

describe("a database that another build has migrated", () => {
  let databaseUrl;
  const sql = (text) => query(databaseUrl, text);
  const open = async () => (await openDatabase({ databaseUrl })).close();
  const noteApplied = (name) =>
    sql(`insert into waybill.migrations (timestamp, name) values (1900000000000, '${name}')`);

  beforeEach(async () => migrate((databaseUrl = await freshDatabase())));

  it("is used if the later migrations are compatible, and refused after a breaking one", async () => {
    await noteApplied("Colour1900000000000");
    await sql("insert into graphile_worker.migrations (id, breaking) values (98, false)");
    await open();
    expect(await migrate(databaseUrl)).to.eql([]);

    await noteApplied("BreakingShape1900000000000");
    await sql("insert into graphile_worker.migrations (id, breaking) values (99, true)");
    for (const use of [open, () => migrate(databaseUrl)]) {
      expect((await refusalOf(use())).message).to.match(
        /^A newer version .* \(BreakingShape1900000000000, GraphileWorker99\), .* Install the newer/,
      );
    }
  });

  it("gets the record types of this build from `db migrate`, beside those that it has", async () => {
    await sql(`alter type waybill.${WANTED_CASE.name} rename to load_record_other`);
    expect((await refusalOf(open())).message).to.include("Run: waybill db migrate");
    await migrate(databaseUrl);
    await open();
    expect(await sql("select (null::waybill.load_record_other).tenant")).to.have.length(1);
  });

  it("lets other statements pass while a migration waits for a long one", async () => {
    await sql(`
      create table waybill.seats () inherits (waybill.tasks);
      alter table waybill.cases drop format;
      delete from waybill.migrations where name like 'BreakingPlainTasks%'`);
    const backup = new pg.Client(databaseUrl);
    await backup.connect();
    try {
      await backup.query("begin; table waybill.cases");
      const migrating = migrate(databaseUrl);
      const waiting =
        "select from pg_locks where not granted and relation = 'waybill.cases'::regclass";
      await until(async () => (await sql(waiting)).length > 0);
      await sql("table waybill.cases");
      await backup.query("commit");
      expect(await migrating).to.eql(["BreakingPlainTasks1798901802000"]);
    } finally {
      await backup.end();
    }
  });
});

describe("a migration that is not named as breaking", () => {
  const COLUMNS = `
    select table_name, column_name, udt_name, is_nullable = 'NO' as refuses_null,
      is_nullable = 'NO' and column_default isnull and is_identity = 'NO' as is_required
    from information_schema.columns where table_schema = 'waybill'`;

  it("keeps each column, and requires no value that the build before does not write", async () => {
    const database = await Database.open({ databaseUrl: await freshDatabase() });
    const runner = database.dataSource.createQueryRunner();
    try {
      await runMigrations({ pgPool: database.pool, logger: new Logger(() => () => {}) });
      await runner.query("create schema waybill");
      const first = MIGRATIONS.findIndex(({ name }) => isBreaking(name));
      for (const [index, Migration] of MIGRATIONS.entries()) {
        const before = await runner.query(COLUMNS);
        await runner.manager.transaction(() => new Migration().up(runner));
        if (index < first || isBreaking(Migration.name)) continue;
        const after = await runner.query(COLUMNS);
        const tables = new Set(before.map((column) => column.table_name));
        const required = after.filter(
          (column) => column.is_required && tables.has(column.table_name),
        );
        expect(after, Migration.name).to.include.deep.members(before);
        expect(before, Migration.name).to.include.deep.members(required);
      }
    } finally {
      await runner.release();
      await database.close();
    }
  });
});
