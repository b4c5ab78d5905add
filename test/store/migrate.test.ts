import { expect } from "chai";
import { Database } from "../../src/store/database.js";
import { migrateDatabase } from "../../src/store/migrate.js";
import { JOB_SCHEMA_REVISION, readSchemaState } from "../../src/store/schema-state.js";
import { freshDatabase, query } from "../support/postgres.js";

describe("migrations", () => {
  let database;
  let databaseUrl;
  let pendingAtFirst;
  let applied;

  before(async () => {
    databaseUrl = await freshDatabase();
    database = await Database.open({ databaseUrl });
    pendingAtFirst = (await readSchemaState(database)).pending;
    applied = await Promise.all([1, 2, 3].map(() => migrateDatabase(databaseUrl)));
  });
  after(() => database.close());

  it("are applied once when several processes start together", async () => {
    expect(pendingAtFirst).to.include.members(["GraphileWorker", "Initial1798761600000"]);
    expect(applied.flat()).to.deep.equal(pendingAtFirst);
    expect(await readSchemaState(database)).to.deep.equal({ pending: [], missingTypes: [] });
  });

  it("know the revision of the job queue that is installed", async () => {
    const [{ max }] = await query(databaseUrl, "select max(id) from graphile_worker.migrations");
    expect(max).to.equal(JOB_SCHEMA_REVISION);
  });

  describe("and the entities", () => {
    async function differences() {
      const { upQueries } = await database.dataSource.driver.createSchemaBuilder().log();
      return upQueries.map((it) => it.query);
    }

    it("leave `typeorm migration:generate` nothing to do", async () => {
      expect(await differences()).to.deep.equal([]);
    });

    it("have the same tables, but for a queue with no key and TypeORM's own", async () => {
      const stored = await query(
        databaseUrl,
        "select * from pg_tables where schemaname = 'waybill'",
      );
      const declared = database.dataSource.entityMetadatas.map(({ tableName }) => tableName);
      const others = ["arrivals", "migrations"];
      expect(stored.map((it) => it.tablename)).to.have.members([...declared, ...others]);
    });

    it("are seen to differ once a migration adds a column or an index", async () => {
      await query(
        databaseUrl,
        "alter table waybill.cases add extra text; create index stray on waybill.tasks (step)",
      );
      expect((await differences()).join())
        .to.include("extra")
        .and.include("stray");
    });
  });
});
