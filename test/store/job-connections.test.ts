import { expect } from "chai";
import { Logger, runTaskList } from "graphile-worker";
import { Database } from "../../src/store/database.js";
import { migrateDatabase } from "../../src/store/migrate.js";
import { jobConnections } from "../../src/store/work/job-connections.js";
import { freshDatabase, query } from "../support/postgres.js";
import { until } from "../support/until.js";

describe("a pool of jobs that stops while it holds unstarted ones", () => {
  it("leaves no rejection unhandled if it cannot give them back", async () => {
    const url = await freshDatabase();
    await migrateDatabase(url);
    await query(
      url,
      `select graphile_worker.add_job('slow') from generate_series(1, 3);
       create sequence public.refusals;
       create function refuse() returns trigger language plpgsql as $$
         begin perform nextval('public.refusals'); raise 'refused'; end $$;
       create trigger refuse before update on graphile_worker._private_jobs for each row
         when (new.attempts < old.attempts) execute function refuse()`,
    );
    const database = await Database.open({ databaseUrl: url });
    const unhandled = [];
    const note = (error) => unhandled.push(error);
    process.on("unhandledRejection", note);
    let finish;
    const worker = { concurrentJobs: 1, localQueue: { size: 3 } };
    const pool = runTaskList(
      { logger: new Logger(() => () => {}), noHandleSignals: true, preset: { worker } },
      { slow: () => new Promise((resolve) => (finish = resolve)) },
      jobConnections(database.jobPool, (take) => take(0)),
    );
    try {
      await until(() => finish);
      const stopped = Promise.allSettled([pool.promise, pool.gracefulShutdown()]);
      await until(async () => (await query(url, "table public.refusals"))[0].is_called);
      finish();
      await stopped;
    } finally {
      await database.close();
      process.off("unhandledRejection", note);
    }
    expect(unhandled).to.eql([]);
  });
});
