import { expect } from "chai";
import { Database } from "../../src/store/database.js";
import {
  JOB_SCHEMA_REVISION,
  jobSchemaRevision,
  migrateDatabase,
  pendingMigrations,
} from "../../src/store/migrate.js";
import { freshDatabase, query } from "../support/postgres.js";

describe("migrations", () => {
  let database;
  let databaseUrl;
  let pendingAtFirst;
  let applied;

  before(async () => {
    databaseUrl = await freshDatabase();
    database = await Database.open({ databaseUrl });
    pendingAtFirst = await pendingMigrations(database);
    applied = await Promise.all([1, 2, 3].map(() => migrateDatabase(databaseUrl)));
  });
  after(() => database.close());

  it("are applied once when several processes start together", async () => {
    expect(pendingAtFirst).to.include.members(["GraphileWorker", "Initial1798761600000"]);
    expect(applied.flat()).to.deep.equal(pendingAtFirst);
    expect(await pendingMigrations(database)).to.deep.equal([]);
  });

  it("know the revision of the job queue that is installed", async () => {
    expect(await jobSchemaRevision(database)).to.equal(JOB_SCHEMA_REVISION);
  });

  it("make the columns that the entities declare", async () => {
    const stored = await query(
      databaseUrl,
      `select table_name || '.' || column_name || ' ' || is_nullable as name
       from information_schema.columns where table_schema = 'waybill'`,
    );
    const declared = database.dataSource.entityMetadatas.flatMap(({ tableName, columns }) =>
      columns.map((it) => `${tableName}.${it.databaseName} ${it.isNullable ? "YES" : "NO"}`),
    );
    expect(stored.map(({ name }) => name)).to.include.members(declared);
  });
});
