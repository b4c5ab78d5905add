import { expect } from "chai";
import { openMigrated } from "../support/migrated.js";

describe("change capture", () => {
  // PostgreSQL refuses to update or delete from a published table that has no replica identity.
  it("can publish every table, Graphile Worker's included", async () => {
    const database = await openMigrated();
    try {
      const { rows } = await database.pool.query(`
        select oid::regclass::text as name,
          relreplident = 'f' or pg_get_replica_identity_index(oid) notnull as "hasIdentity"
        from pg_class where relkind = 'r' and relpersistence = 'p'
          and relnamespace::regnamespace::text not in ('pg_catalog', 'information_schema')`);
      expect(rows.map(({ name }) => name)).to.include("graphile_worker._private_jobs");
      expect(rows.filter(({ hasIdentity }) => !hasIdentity)).to.deep.equal([]);
    } finally {
      await database.close();
    }
  });
});
