import { expect } from "chai";
import { pino } from "pino";
import { Feed } from "../../src/runtime/feed/feed.js";
import { prune } from "../../src/runtime/upkeep/prune.js";
import { Database } from "../../src/store/database.js";
import { EvidenceStore } from "../../src/store/evidence.js";
import { lockCase } from "../../src/store/locks.js";
import { inTransaction } from "../../src/store/transaction.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { positionsIn } from "../../src/store/feed/topic-blocks.js";
import { freshDatabase } from "../support/postgres.js";
import { until } from "../support/until.js";
import { gate, refusalOf, TENANT, useInstallation } from "./installation.js";

const PACK = `
case JOB key id { id: Text, total: Int = 0, photo: Evidence? }
message Run for JOB keep 1ms { id: Text }
message Open for JOB keep 1ms { id: Text, photo: Evidence? }
message Swap for JOB keep 1ms { id: Text }
message Shoot for JOB keep 1ms { id: Text, photo: Evidence }
message Warn for JOB keep 1ms { id: Text }
message Tell for JOB keep 1ms { id: Text }
message Kept for JOB keep 1d { id: Text }
message Stray for JOB keep 1ms { id: Text }
channel CHAT(text: Text) {}
role DESK { owner "lead", writes total, channels CHAT }
skill Work() -> Int { executor code }
workflow RUN() for JOB owner DESK on failure hold {
  outcome DONE
  task work = Work()
  set case.total += work
  complete DONE
}
workflow TELL() for JOB owner DESK on failure hold {
  outcome DONE
  send notice = CHAT(text: "done")
  complete DONE
}
process FLOW for JOB on failure hold {
  begin on Run { start RUN() }
  begin on Tell { start TELL() }
  begin on Open as m { set case.photo = m.photo }
  begin on Shoot as m { set case.photo = m.photo  complete }
  begin on Warn { alert "look"  complete }
  rule swap on Swap { set case.photo = null }
  rule finish when reached(RUN.DONE) or reached(TELL.DONE) { complete }
}`;

const handlers = { Work: () => 1 };
const tenant = TENANT;

/** Commits with no event, topics that no event has, and events whose topics are missing. */
const FEED_FAULTS = `
  with told as (
    select distinct tenant, position, topic collate "C"
    from waybill.events join waybill.commits on id = commit_id,
      unnest(array['*', kind, 'type ' || case_type, 'process ' || process, 'role ' || role]) topic
    where topic notnull and position notnull
  ), indexed as (
    select tenant, position, topic from waybill.feed_topics t left join lateral (${positionsIn("t")}) p on true
  )
  select topic, position from ((table told except table indexed) union (table indexed except table told)) odd
  union all select 'an empty commit', id from waybill.commits where id not in (select commit_id from waybill.events)
  union all select 'an orphan', commit_id from waybill.events
    where case_id notnull and case_id not in (select id from waybill.cases)
    or commit_id not in (select id from waybill.commits)`;

describe("pruning", () => {
  let url;
  let feed;
  before(async () => (url = await freshDatabase()));
  const site = useInstallation(() => url);
  const keys = async () =>
    (await site.sql("select key::json ->> 0 as id from waybill.cases")).map(({ id }) => id);
  const openFeed = (database) =>
    Feed.open({ database, listenUrl: url, log: pino({ level: "silent" }) });

  beforeEach(async () => {
    await site.sql(`truncate waybill.events, waybill.commits, waybill.feed_topics, waybill.prunings,
      waybill.evidence, waybill.evidence_chunks; delete from waybill.releases;
      update waybill.tenants set release = 0`);
    await site.deploy(PACK);
    feed = await openFeed(site.database);
  });
  afterEach(async () => {
    await feed.close();
    expect(await site.sql(FEED_FAULTS)).to.deep.equal([]);
  });

  it("deletes only cases that have had nothing open for that long", async () => {
    const node = await site.node({ handlers });
    const messages = ["Run", "Stray", "Open", "Warn", "Tell", "Kept"];
    await Promise.all(messages.map((message) => node.publish(message, { id: message })));
    await site.completed(3);
    await site.sql("update waybill.alerts set live = false where text <> 'look'");
    expect(await prune(site.database, 60_000)).to.deep.equal({
      cases: 0,
      events: 0,
      evidence: 0,
      tableVersions: 0,
    });
    expect(await prune(site.database, 0)).to.include({ cases: 2 });
    expect(await keys()).to.have.members(["Open", "Warn", "Tell", "Kept"]);
  });

  it("passes over a case that is locked", async () => {
    const node = await site.node();
    await Promise.all(["A", "B"].map((id) => node.publish("Stray", { id })));
    await inTransaction(site.database.pool, async (client) => {
      await lockCase(client, tenant, { type: "JOB", key: ["A"] });
      await prune(site.database, 0);
    });
    expect(await keys()).to.deep.equal(["A"]);
  });

  it("lets a process that has the case cached begin it afresh", async () => {
    const node = await site.node({ handlers });
    for (const id of ["A", "B"]) await node.publish("Stray", { id }, "first");
    await prune(site.database, 0);
    expect(await node.publish("Stray", { id: "A" }, "first")).to.include({ duplicate: false });
    expect((await node.publish("Run", { id: "B" })).case.version).to.equal(1);
    await site.completed();
  });

  it("keeps every run whole while two prunes race the messages for their cases", async () => {
    const nodes = [await site.node({ handlers }), await site.node({ handlers })];
    let [pruning, sent, runs] = [true, 0, 0];
    for (const node of nodes) node.engine.config = { handlers: { Work: () => (runs++, 1) } };
    const load = nodes.map(async (node) => {
      while (pruning) {
        const ids = Array.from({ length: 10 }, (_, n) => `J${(sent * 7 + n * 13) % 400}`);
        const published = await Promise.all(ids.map((id) => node.publish("Run", { id })));
        sent += published.filter(({ dispatch }) => dispatch.kind === "ASSIGN").length;
        await site.sql("select pg_sleep(0.05)");
      }
    });
    await until(() => runs >= 100);
    const pruned = await Promise.all([0, 0].map((age) => prune(site.database, age))).finally(
      () => (pruning = false),
    );
    await Promise.all(load);
    await until(async () => (await site.count("waybill.processes where live")) === 0);
    expect(pruned[0].cases + pruned[1].cases).to.be.above(0);
    expect(runs).to.equal(sent);
  });

  it("deletes the files that nothing cites, and bytes with their last file", async () => {
    const node = await site.node();
    const shelf = new EvidenceStore(site.database.pool, DEFAULT_LIMITS);
    const add = (text, origin = "upload") =>
      shelf.add(tenant, Buffer.from(text), "text/plain", origin);
    const [fact, history, finished, twin] = [
      await add("a"),
      await add("b"),
      await add("c"),
      await add("a", "twin"),
    ];
    await node.publish("Open", { id: "A", photo: fact });
    await node.publish("Open", { id: "B", photo: history });
    await node.publish("Swap", { id: "B" });
    await node.publish("Shoot", { id: "C", photo: finished });
    await node.publish("Shoot", { id: "D", photo: fact });
    expect(await prune(site.database, 0)).to.include({ cases: 2, evidence: 2 });
    const texts = await Promise.all(
      [fact, history, finished, twin].map(async (id) => (await shelf.read(tenant, id))?.toString()),
    );
    expect(texts).to.deep.equal(["a", "b", undefined, undefined]);
    expect(await site.count("waybill.evidence_chunks")).to.equal(2);
  });

  it("never leaves a file without its bytes, if they are stored again as they go", async () => {
    const { pool } = site.database;
    const add = (client) =>
      new EvidenceStore(client, DEFAULT_LIMITS).add(
        tenant,
        Buffer.from("a"),
        "text/plain",
        "upload",
      );
    await add(pool);
    const overtaken = {
      async query(text, values) {
        if (text.includes("INSERT INTO waybill.evidence\n")) await prune(site.database, 0);
        return pool.query(text, values);
      },
    };
    expect((await refusalOf(add(overtaken))).code).to.equal("UNAVAILABLE");
    expect(await site.count("waybill.evidence")).to.equal(0);
  });

  it("spares a file that a running handler has stored and not yet cited", async () => {
    const [stored, end] = [gate(), gate()];
    const Work = async (_input, task) => (
      stored.open(await task.store(Buffer.from("x"), "text/plain")),
      end
    );
    await (await site.node({ handlers: { Work } })).publish("Run", { id: "A" });
    await stored;
    expect(await prune(site.database, 0)).to.include({ evidence: 0, tableVersions: 0 });
    end.open(1);
    await site.completed();
  });

  it("refuses a cursor from before what it deleted, and no other", async () => {
    await site.deploy(PACK, "other");
    const node = await site.node();
    const early = await feed.cursor();
    await node.publish("Open", { id: "A" });
    await node.publish("Stray", { id: "B" });
    const late = (await feed.page({ tenant, first: 100 })).events.at(-1).cursor;
    await prune(site.database, 0);

    const refusals = [
      feed.page({ tenant, after: early, first: 9 }),
      feed.subscribe({ tenant, after: early }).next(),
    ];
    for (const { code } of await Promise.all(refusals.map(refusalOf)))
      expect(code).to.equal("CURSOR_EXPIRED");
    expect((await feed.page({ tenant, after: late, first: 9 })).events).to.deep.equal([]);
    expect((await feed.page({ tenant: "other", after: early, first: 9 })).events).to.deep.equal([]);

    const paged = [];
    for (let more = true; more;) {
      const page = await feed.page({ tenant, first: 1, after: paged.at(-1)?.cursor });
      paged.push(...page.events);
      more = page.hasNextPage;
    }
    expect(paged).to.have.length(await site.count("waybill.events where tenant = 'acme'"));
    expect((await feed.subscribe({ tenant, after: paged[0].cursor }).next()).value.cursor).to.equal(
      paged[1].cursor,
    );
  });

  it("ends the stream of a process that was frozen while its events came and went", async () => {
    const database = await Database.open({ databaseUrl: url });
    const frozen = await openFeed(database);
    const thaw = gate();
    const run = database.run.bind(database);
    database.run = async (...words) => (await thaw, run(...words));
    const refusal = refusalOf(frozen.subscribe({ tenant }).next());
    await (await site.node()).publish("Stray", { id: "A" });
    await prune(site.database, 0).finally(thaw.open);
    const { code } = await refusal;
    await frozen.close();
    await database.close();
    expect(code).to.equal("CURSOR_EXPIRED");
  });
});
