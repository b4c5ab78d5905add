import { expect } from "chai";
import { JobPool } from "../../src/runtime/work/job-pool.js";
import { Database } from "../../src/store/database.js";
import { migrateDatabase } from "../../src/store/migrate.js";
import { ANY_WORKER } from "../../src/store/work/jobs.js";
import { freshDatabase, query } from "../support/postgres.js";
import { until } from "../support/until.js";
import { gate } from "./installation.js";

const FAULTS = {
  "its statement fails": (client) => ({
    query: () => client.query("select 1 / 0"),
    release: () => client.release(),
  }),
  "it gets no connection": (client) => {
    client.release();
    throw new Error("no connection");
  },
};

describe("a pool of jobs that stops while it holds unstarted ones", () => {
  for (const [name, fault] of Object.entries(FAULTS)) {
    it(`leaves no rejection unhandled if ${name}`, async () => {
      const url = await freshDatabase();
      await migrateDatabase(url);
      const database = await Database.open({ databaseUrl: url });
      const addJobs = (count) =>
        query(
          url,
          `select graphile_worker.add_job('${ANY_WORKER}', '["t", "JOB", ["a"]]')
           from generate_series(1, ${count})`,
        );
      let [isBroken, faults, started] = [false, 0, 0];
      const jobPool = {
        connect: (callback) =>
          callback
            ? database.jobPool.connect(callback)
            : database.jobPool.connect().then((it) => (isBroken && ++faults ? fault(it) : it)),
      };
      const held = gate();
      const services = {
        database: { jobPool },
        deadRows: { readQueue: (_, take) => take(0) },
        queue: { submit: () => ++started && held },
        host: { log: { debug() {} } },
        restore: {},
      };
      const unhandled = [];
      const note = (error) => unhandled.push(error);
      process.on("unhandledRejection", note);
      const pool = new JobPool(services, "worker", { succeeded() {}, failed() {} });
      try {
        // With one job running, a full fetch has one more than there is room for.
        await addJobs(1);
        await until(() => started === 1);
        await addJobs(256);
        await until(() => started === 256);
        isBroken = true;
        const stopped = pool.stop();
        await until(() => faults > 0);
        held.open();
        await stopped;
      } finally {
        held.open();
        await pool.stop();
        await database.close();
        process.off("unhandledRejection", note);
      }
      expect(unhandled).to.eql([]);
    });
  }
});
