import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { migrateDatabase } from "../../../src/store/migrate.js";
import { ownCluster, query } from "../../support/postgres.js";
import { insertEvents, labels, openNode, take } from "./node.js";

describe("the feed through an outage", () => {
  let cluster;
  const tenant = "acme";

  before(async () => migrateDatabase((cluster = await ownCluster()).url));
  after(() => cluster.remove());

  it("goes on across a restart of PostgreSQL, and listens again", async () => {
    const node = await openNode(cluster.url);
    const [live, behind] = [node.feed.subscribe({ tenant }), node.feed.subscribe({ tenant })];
    const seenLive = take(live, 3);
    await node.commit("before");
    await node.feed.cursor();
    await insertEvents(node.database.pool, "unsequenced");

    await cluster.stop();
    const seenBehind = take(behind, 3);
    await cluster.start();
    await node.commit("after");

    expect(labels(await seenLive)).to.eql(["before", "unsequenced", "after"]);
    expect(await seenBehind).to.eql(await seenLive);
    const listeners = "select from pg_stat_activity where query = 'listen waybill_feed'";
    while ((await query(cluster.url, listeners)).length !== 1) await sleep(20);
    await node.close();
  });

  it("finds another process's commits by polling alone, when it cannot listen", async () => {
    const nowhere = Object.assign(new URL(cluster.url), { pathname: "missing" }).href;
    const node = await openNode(cluster.url, nowhere);
    const seen = take(node.feed.subscribe({ tenant }), 1);
    await insertEvents(node.database.pool, "left by a process that died");
    expect(labels(await seen)).to.eql(["left by a process that died"]);
    await node.close();
  });
});
