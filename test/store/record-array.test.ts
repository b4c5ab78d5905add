import { expect } from "chai";
import fc from "fast-check";
import { RecordArray } from "../../src/store/cases/record-array.js";
import { Database } from "../../src/store/database.js";
import { freshDatabase } from "../support/postgres.js";

const text = fc.string({ unit: "binary", maxLength: 600, size: "max" });
const CELLS = {
  boolean: fc.boolean(),
  integer: fc.integer(),
  bigint: fc.maxSafeInteger(),
  text: fc.oneof(fc.string(), text).map((value) => value.replaceAll("\0", "")),
  json: fc.json(),
  jsonb: fc.integer().map((n) => `{"貨": [${n}]}`),
};
const TYPES = Object.keys(CELLS);

describe("an array of records", () => {
  let database;
  before(async () => {
    database = await Database.open({ databaseUrl: await freshDatabase() });
    await database.pool.query(
      `create type every as (${TYPES.map((it) => `a_${it} ${it}`).join()})`,
    );
  });
  after(() => database.close());

  it("is read by PostgreSQL as it was given, however often it is reused", () => {
    const record = fc.tuple(...Object.values(CELLS).map((cell) => fc.option(cell)));
    const array = new RecordArray(TYPES);
    return fc.assert(
      fc.asyncProperty(fc.array(record), async (records) => {
        array.clear();
        for (const cells of records) array.push(cells);
        const { rows } = await database.pool.query({
          text: `select ${TYPES.map((it) => `a_${it}::text`).join()} from unnest($1::every[])`,
          values: [array.parameter()],
          rowMode: "array",
        });
        expect(rows).to.deep.equal(records.map((it) => it.map((cell) => cell?.toString() ?? null)));
      }),
      { seed: 1 },
    );
  });
});
