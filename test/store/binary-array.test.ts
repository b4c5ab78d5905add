import { expect } from "chai";
import fc from "fast-check";
import { BinaryArray } from "../../src/store/cases/binary-array.js";
import { Database } from "../../src/store/database.js";
import { freshDatabase } from "../support/postgres.js";

const text = fc.string({ unit: "binary", maxLength: 60, size: "max" });
const CELLS = {
  boolean: fc.boolean(),
  integer: fc.integer(),
  bigint: fc.maxSafeInteger(),
  text: fc.oneof(fc.string(), text).map((value) => value.replaceAll("\0", "")),
  json: fc.json(),
};

describe("a binary array", () => {
  let database;
  before(async () => (database = await Database.open({ databaseUrl: await freshDatabase() })));
  after(() => database.close());

  for (const [type, cell] of Object.entries(CELLS)) {
    it(`of ${type} is read by PostgreSQL as it was given`, () =>
      fc.assert(
        fc.asyncProperty(fc.array(fc.option(cell)), async (cells) => {
          const array = new BinaryArray(type);
          for (const value of cells) array.push(value);
          const { rows } = await database.pool.query(`select unnest($1::${type}[])::text as it`, [
            array.parameter(),
          ]);
          expect(rows.map(({ it }) => it)).to.deep.equal(cells.map((it) => it?.toString() ?? null));
        }),
        { seed: 1 },
      ));
  }
});
