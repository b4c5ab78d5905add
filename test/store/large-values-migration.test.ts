import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect } from "chai";
import { migrateDatabase } from "../../src/store/migrate.js";
import { restore } from "../operations/backup.js";
import { freshDatabase, query } from "../support/postgres.js";

const DUMP = new URL("../operations/dump/0.2.0.sql.gz", import.meta.url);
const TIMED = `live and body::json #> '{open,timers,0}' notnull`;

describe("the large values of a 0.2.0 database", () => {
  it("stay whole while the timers beside them are rewritten", async () => {
    const url = await freshDatabase();
    restore(url, gunzipSync(readFileSync(DUMP)).toString());
    const large = ['"due" \\ é'.repeat(20_000), { values: 1 }];
    await query(
      url,
      `update waybill.frames set body = jsonb_set(body::jsonb, '{values,large}', $1) where ${TIMED}`,
      [JSON.stringify(large)],
    );
    await migrateDatabase(url);

    const frames = await query(url, `select body::json from waybill.frames where ${TIMED}`);
    expect(frames).to.have.length.above(0);
    for (const { body } of frames) {
      expect(body.values.large).to.deep.equal(large);
      expect(body.open.timers[0]).to.have.property("purpose");
    }
  });
});
