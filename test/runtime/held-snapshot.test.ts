import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { Logger, runTaskList } from "graphile-worker";
import { DeadRows } from "../../src/runtime/work/dead-rows.js";
import { jobSpec } from "../../src/store/cases/commit-parts.js";
import { isSnapshotHeld } from "../../src/store/upkeep/held-snapshot.js";
import { jobConnections } from "../../src/store/work/job-connections.js";
import { until } from "../support/until.js";
import { HANDLERS, TENANT, useInstallation } from "./installation.js";

describe("while a snapshot is held", () => {
  const site = useInstallation();
  let holder;

  beforeEach(async () => {
    holder = await site.database.pool.connect();
    await holder.query("begin isolation level repeatable read; select from waybill.tenants");
    await site.sql(`do $$ begin
      for i in 1..2001 loop perform pg_current_xact_id(); commit; end loop;
    end $$`);
  });
  afterEach(() => holder.release(true));

  it("a queue is read from its oldest item on, and now and then from its start", async () => {
    expect(await isSnapshotHeld(site.database)).to.equal(true);
    const deadRows = new DeadRows(site.database, { now: () => 1_000_000 });
    await deadRows.check();
    async function startOf(times, readMs = 0) {
      const read = async (from) => (readMs ? sleep(readMs, from) : from);
      return deadRows.readQueue("queue", read, () => times);
    }
    expect(await startOf([700, 500], 5)).to.equal(0);
    expect(await startOf([])).to.equal(500);
    expect(await startOf([])).to.equal(998_500);
    await until(async () => (await startOf([])) === 0);
  });

  it("wakes and tasks that come in with an old time are still run, once", async () => {
    const api = await site.node();
    await api.publish("Await", { id: "late", patience: "PT0.2S" });
    await api.publish("Outsource", { id: "outside", width: 1 });
    await api.publish("Ration", { id: "scarce", width: 8 });
    await site.sql(`
      delete from graphile_worker._private_jobs;
      update waybill.cases set wake_at = null;
      update waybill.tasks set paused = true where state = 'PLANNED'`);
    const worker = await site.node({ handlers: HANDLERS });
    const claim = () =>
      worker.engine.claim(TENANT, {
        skills: ["Outside"],
        limit: 1,
        leaseMs: 60_000,
        waitMs: 0,
        worker: "outsider",
      });
    expect(await claim()).to.eql([]);

    await site.sql(`
      update waybill.tasks set paused = false;
      update waybill.cases set wake_at = 1`);
    await until(async () => (await claim()).length === 1, 60_000);
    await site.completed(2, 60_000);
    expect(await site.facts("late")).to.include({ total: 100 });
    expect(await site.facts("scarce")).to.include({ total: 36 });
  });

  const addJobs = (count) =>
    `select count(*) from graphile_worker.add_jobs(array(select ${jobSpec("'run'", "null")} from generate_series(1, ${count})))`;

  async function leaveDeadJobs() {
    await site.sql(addJobs(10_000));
    await site.sql("delete from graphile_worker._private_jobs");
    await site.sql("analyze graphile_worker._private_jobs");
  }

  it("Graphile Worker adds a job without passing the earlier ones", async () => {
    await leaveDeadJobs();
    const explain = `${addJobs(1)}; explain (analyze, buffers, format json) ${addJobs(1)}`;
    const [, { rows }] = await site.database.commitPool.query(explain);
    expect(rows[0]["QUERY PLAN"][0].Plan["Shared Hit Blocks"]).to.be.below(50);
  });

  it("Graphile Worker takes and completes a job without passing the earlier ones", async () => {
    await leaveDeadJobs();
    const [{ from }] = await site.sql(`select now() as "from"`);
    await site.sql(addJobs(3));

    const { jobPool } = site.database;
    const [buffers, texts] = [[], []];
    const explaining = {
      async connect(callback) {
        if (callback) return jobPool.connect(callback);
        const client = await jobPool.connect();
        async function query(given, values) {
          if (given.name?.match(/^(get|complete)_job/)) {
            texts.push(given.text);
            await client.query("begin");
            const explain = `explain (analyze, buffers, format json) ${given.text}`;
            const [{ Plan }] = (await client.query(explain, given.values)).rows[0]["QUERY PLAN"];
            buffers.push(Plan["Shared Hit Blocks"] + Plan["Shared Read Blocks"]);
            await client.query("rollback");
          }
          return client.query(given, values);
        }
        return { query, release: () => client.release() };
      },
    };
    const worker = { localQueue: { size: 10 }, completeJobBatchDelay: 100, concurrentJobs: 3 };
    const pool = runTaskList(
      { logger: new Logger(() => () => {}), noHandleSignals: true, preset: { worker } },
      { run() {} },
      jobConnections(explaining, {
        takeJobs: (take) => take(from.getTime()),
        isStopping: () => false,
      }),
    );
    await until(async () => (await site.count("graphile_worker.jobs")) === 0).finally(() =>
      pool.gracefulShutdown(),
    );
    for (const added of ["run_at >= $3", "any (array(select id from j))", "id = any ($1"]) {
      expect(texts.join(), "its statements have changed").to.include(added);
    }
    expect(Math.max(...buffers)).to.be.below(80);
  });
});
