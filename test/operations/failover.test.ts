import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { pino } from "pino";
import { startPlatform } from "../../src/app/platform.js";
import { readSettings } from "../../src/app/settings.js";
import { Teardown } from "../../src/app/teardown.js";
import { deploy } from "../../src/runtime/deploy/deploy.js";
import { markRestored } from "../../src/runtime/upkeep/restored.js";
import { Database } from "../../src/store/database.js";
import { migrateDatabase } from "../../src/store/migrate.js";
import { readCase } from "../../src/store/read-case.js";
import { verifyDatabase } from "../../src/store/verify.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { HANDLERS, job, JOBS, refusalOf, TENANT } from "../runtime/installation.js";
import { startDatabaseProxy } from "../support/database-proxy.js";
import { ownCluster, query } from "../support/postgres.js";
import { configure, detach, listOf, promote, startStandby } from "../support/replication.js";
import { until } from "../support/until.js";

const IS_WAITING = "from pg_stat_activity where wait_event = 'SyncRep'";

describe("a primary with a standby", function () {
  this.timeout(90_000);
  let primary;
  let standby;
  let endings;

  beforeEach(async () => {
    endings = [];
    primary = await ownCluster();
    endings.push(() => primary.remove());
    await migrateDatabase(primary.url);
    const database = await Database.open({ databaseUrl: primary.url });
    await database.pool.query("insert into waybill.tenants values ($1)", [TENANT]);
    const services = { database, feed: { committed() {} }, limits: DEFAULT_LIMITS };
    await deploy(services, { tenant: TENANT, actor: "t", files: [{ path: "a.way", text: JOBS }] });
    await database.close();
    standby = await startStandby(primary);
    endings.push(() => standby.remove());
  });
  afterEach(async () => {
    for (const end of endings.toReversed()) await end();
  });

  const requireStandby = () => configure(primary, "synchronous_standby_names", "standby");

  /** All the parts of one process. */
  async function start(databaseUrl = listOf(standby, primary), environment = {}, pause?) {
    const teardown = new Teardown();
    endings.push(() => teardown.run());
    const parts = { config: { handlers: HANDLERS }, worker: true, log: pino({ level: "silent" }) };
    const options = { ...readSettings(environment), ...parts, databaseUrl, drainMs: 0, pause };
    const { engine, feed, database } = await startPlatform(options, teardown);
    const offer = (id) => engine.publish(TENANT, { message: "Run", payload: { id }, id: "run" });
    const totalOf = async (id) => (await readCase(database, TENANT, job(id)))?.facts.total;
    return {
      engine,
      feed,
      database,
      offer,
      totalOf,
      /** Repeats its message until it is answered. */
      publish: (id) => until(() => offer(id).catch(() => undefined), 30_000),
      completed: (id) => until(async () => (await totalOf(id).catch(() => 0)) === 1, 30_000),
    };
  }

  it("goes on by itself on a synchronous standby, and a subscriber misses nothing", async () => {
    await requireStandby();
    const node = await start();
    const filter = { kinds: ["PROCESS_COMPLETED" as const] };
    const events = node.feed.subscribe({ tenant: TENANT, filter, after: await node.feed.cursor() });
    await node.publish("before");
    const first = await events.next();
    await primary.kill();
    await promote(standby);

    expect((await node.publish("before")).duplicate).to.equal(true);
    await node.publish("after");
    const second = await events.next();
    expect([first, second].map(({ value }) => value.caseKey[0])).to.eql(["before", "after"]);
    expect(node.engine.isRestored).to.equal(false);
    expect(await verifyDatabase(node.database)).to.eql([]);
  });

  it("stops on an asynchronous standby until `db restored` has run @long", async () => {
    const node = await start();
    await detach(standby);
    await node.publish("lost");
    const cursor = await node.feed.cursor();
    await primary.kill();
    await promote(standby);

    await until(() => node.engine.isRestored);
    await node.publish("after");
    expect([await node.totalOf("lost"), await node.totalOf("after")]).to.eql([undefined, 0]);
    await markRestored(node.database, node.engine);
    await node.completed("after");
    const page = node.feed.page({ tenant: TENANT, after: cursor, first: 1 });
    expect((await refusalOf(page)).code).to.equal("CURSOR_EXPIRED");
  });

  it("stops on a standby that was not the synchronous one, also if it is trusted @long", async () => {
    const other = await startStandby(primary, "other");
    endings.push(() => other.remove());
    await requireStandby();
    const witness = await start(listOf(primary, other));
    await witness.publish("before");
    await detach(other);
    await witness.publish("lost");
    await witness.completed("lost");
    await primary.kill();
    await promote(other);
    await until(() => witness.engine.isRestored);

    // As if a process that knew less had been the first to look.
    await query(other.url, "update waybill.origin set is_accepted = true");
    await until(
      async () => (await query(other.url, "table waybill.origin"))[0].fingerprint === null,
    );
    const trusting = await start(other.url, { WAYBILL_TRUST_PROMOTIONS: "true" });
    expect(trusting.engine.isRestored).to.equal(true);
    await markRestored(witness.database, witness.engine);
    await witness.publish("after");
    await witness.completed("after");
  });

  it("stops on a second standby that is promoted in place of the first @long", async () => {
    const other = await startStandby(primary, "other");
    endings.push(() => other.remove());
    await configure(primary, "synchronous_standby_names", "2 (standby, other)");
    const node = await start(listOf(primary, standby, other));
    await node.publish("before");
    await primary.kill();
    await promote(standby);
    await until(async () => (await query(standby.url, "table waybill.origin"))[0].is_accepted);
    await node.publish("lost");
    await node.completed("lost");
    await standby.kill();
    await promote(other);

    await until(() => node.engine.isRestored);
    expect(await node.totalOf("lost")).to.equal(undefined);
    await markRestored(node.database, node.engine);
    await node.publish("after");
    await node.completed("after");
  });

  it("stops on a standby whose promotion no process saw, unless that is trusted @long", async () => {
    await requireStandby();
    const gone = await start();
    await gone.publish("before");
    await endings.pop()();
    await primary.kill();
    await promote(standby);

    const wary = await start();
    expect(wary.engine.isRestored).to.equal(true);
    const trusting = await start(undefined, { WAYBILL_TRUST_PROMOTIONS: "true" });
    expect(trusting.engine.isRestored).to.equal(false);
    await until(() => !wary.engine.isRestored);
  });

  /** Each makes a commit visible on the primary that its standby does not have. */
  const INTERRUPTIONS = {
    "is cancelled": () => query(primary.url, `select pg_cancel_backend(pid) ${IS_WAITING}`),
    "is terminated": () => query(primary.url, `select pg_terminate_backend(pid) ${IS_WAITING}`),
    "ends in a restart": () => primary.restart(),
  };
  for (const [name, interrupt] of Object.entries(INTERRUPTIONS)) {
    it(`shows nothing of a commit whose wait for the standby ${name} @long`, async () => {
      await requireStandby();
      let beforeCommit;
      const one = await start(
        undefined,
        {},
        (point) => point === "before-commit" && beforeCommit?.(),
      );
      const other = await start();
      await one.publish("before");
      await one.completed("before");
      const shown = [];
      const note = (answer) => answer.then((it) => shown.push(it)).catch(() => {});
      void note(other.feed.subscribe({ tenant: TENANT, after: await other.feed.cursor() }).next());
      beforeCommit = () => {
        beforeCommit = undefined;
        return detach(standby);
      };
      void note(one.offer("doubtful"));
      const commit = `select ${IS_WAITING} and query ~ '^\\s*with '`;
      await until(async () => (await query(primary.url, commit)).length);
      await interrupt();
      const stored = `select from waybill.cases where key = '["doubtful"]'`;
      await until(async () => (await query(primary.url, stored)).length);

      void note(other.offer("doubtful"));
      void note(other.totalOf("doubtful"));
      void note(other.database.pool.query(stored));
      await sleep(2000);
      expect(shown).to.eql([]);

      // The old primary stays up, and keeps its connections waiting.
      await promote(standby);
      await until(async () => (await other.totalOf("before").catch(() => 0)) === 1, 30_000);
      await other.publish("doubtful");
      await other.completed("doubtful");
      expect([one, other].map(({ engine }) => engine.isRestored)).to.eql([false, false]);
    });
  }

  it("leaves a primary that is read-only, and names what is wrong with each host @long", async () => {
    const node = await start();
    await configure(primary, "default_transaction_read_only", "on");
    const refusal = () => node.database.pool.query("select").then(() => "", String);
    await until(async () => /No host is a primary/.test(await refusal()));
    expect(await refusal())
      .to.match(/it is a standby/)
      .and.to.match(/it is read-only/);
    await configure(primary, "default_transaction_read_only", "off");
    await node.publish("after");
    await node.completed("after");
  });

  it("follows one address to a new primary when the old one falls silent @long", async () => {
    await requireStandby();
    const proxy = await startDatabaseProxy(primary.url);
    endings.push(() => proxy.close());
    const node = await start(proxy.url);
    await node.publish("before");
    proxy.moveInSilence(standby.url);
    await promote(standby);
    await node.publish("after");
    await node.completed("after");
    const listening = "select from pg_stat_activity where query ilike 'listen%'";
    await until(async () => (await query(standby.url, listening)).length === 2);

    // It never goes back, although the old primary still takes writes.
    proxy.moveInSilence(primary.url);
    const refusal = () => node.database.pool.query("select").then(() => "", String);
    await until(async () => /former primary/.test(await refusal()), 30_000);
  });

  it("gives up silent connections when its one address leads to a former primary @long", async () => {
    const proxy = await startDatabaseProxy(primary.url);
    endings.push(() => proxy.close());
    await promote(standby);
    proxy.moveInSilence(standby.url);
    const database = await Database.open({ databaseUrl: proxy.url });
    endings.push(() => database.close());
    endings.push(() => proxy.close());
    const { pid } = (await database.pool.query("select pg_backend_pid() as pid")).rows[0];

    // The watch loses its session just then, so it never meets the silence itself.
    const endWatch = `select pg_terminate_backend(pid, 5000) from pg_stat_activity
      where query ~ 'pg_is_in_recovery' and pid not in (${pid}, pg_backend_pid())`;
    await until(async () => (await query(standby.url, endWatch)).length);
    await sleep(100);
    proxy.moveInSilence(primary.url);
    const answer = database.pool.query("select").then(() => "an answer", String);
    expect(await Promise.race([answer, sleep(20_000, "no answer", { ref: false })])).to.match(
      /former primary/,
    );
  });

  it("refuses a list whose hosts are of different clusters @long", async () => {
    const stranger = await ownCluster();
    endings.push(() => stranger.remove());
    const refusal = await refusalOf(start(listOf(primary, stranger)));
    expect(refusal.message).to.include("different PostgreSQL clusters");
  });
});
