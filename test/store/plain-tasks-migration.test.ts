import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect } from "chai";
import { migrateDatabase } from "../../src/store/migrate.js";
import { restore } from "../operations/backup.js";
import { freshDatabase, query } from "../support/postgres.js";

const DUMP = new URL("../operations/dump/0.2.0.sql.gz", import.meta.url);
const TASKS = "select id::float8, state, ended_at::float8, detail from waybill.tasks order by id";

describe("the tasks of a 0.2.0 database", () => {
  it("leave their seats, and have their one attempt spelt out", async () => {
    const url = await freshDatabase();
    restore(url, gunzipSync(readFileSync(DUMP)).toString());
    await query(
      url,
      `update waybill.tasks set detail = replace(detail::text, ',2,0,', ',2,41,')::json`,
    );
    const before = await query(url, TASKS);
    await migrateDatabase(url);
    const after = await query(url, TASKS);

    expect(after.map(({ id }) => id)).to.eql(before.map(({ id }) => id));
    const short = before.filter(({ detail }) => detail.run);
    expect([...new Set(short.map(({ state }) => state))]).to.have.members(["RUNNING", "SUCCEEDED"]);
    for (const { id, state, ended_at: endedAt, detail } of short) {
      const [
        stepVersion,
        skillVersion,
        idempotencyKey,
        worker,
        executor,
        caseVersion,
        waitedMs,
        token = "",
      ] = detail.run;
      const startedAt = Math.floor(id / 1000) + waitedMs;
      const execution = { attempt: 1, state, token, worker, executor, caseVersion, startedAt };
      const migrated = after.find((task) => task.id === id).detail;
      expect(migrated).to.not.have.property("run");
      expect(migrated).to.deep.include({
        workflow: detail.workflow,
        frameId: detail.frameId,
        stepVersion,
        skillVersion,
        idempotencyKey,
        history: [...new Set(["RECEIVED", "ROUTED", "PLANNED", "RUNNING", state])],
        executions: [endedAt ? { ...execution, endedAt } : execution],
      });
    }
  });
});
