import { expect } from "chai";
import { ownCluster } from "../support/postgres.js";
import { until } from "../support/until.js";
import { gate, HANDLERS, refusalOf, useInstallation } from "./installation.js";

describe("an engine whose database goes away", () => {
  let cluster;
  before(async () => (cluster = await ownCluster()));
  const site = useInstallation(() => cluster.url);
  after(() => cluster.remove());

  it("refuses callers meanwhile, and keeps a result until it is back", async () => {
    const held = gate();
    const node = await site.node({ handlers: { ...HANDLERS, Work: () => held }, silenceMs: 2000 });
    await site.node({ handlers: HANDLERS, silenceMs: 2000 });
    await node.publish("Run", { id: "a" });
    await cluster.stop();
    held.open(5);
    const refusal = await refusalOf(node.publish("Run", { id: "b" }));
    await cluster.start();

    expect(refusal.code).to.equal("UNAVAILABLE");
    await site.completed();
    expect(await site.executions("first")).to.deep.equal(["SUCCEEDED"]);
    expect(await site.facts("b")).to.equal(undefined);
  });

  it("loses and repeats nothing when it is killed or cut off under load", async () => {
    const api = await site.node();
    await Promise.all([1, 2].map(() => site.node({ handlers: HANDLERS })));
    let sent = 0;
    let sending = true;
    const senders = Array.from({ length: 20 }, async () => {
      while (sending) {
        const id = `c${sent++}`;
        await until(() => api.publish("Run", { id }, "m").catch(() => false));
      }
    });
    const progress = (from = sent) => until(() => sent > from + 100);
    await progress();
    await cluster.kill();
    await cluster.start();
    for (let cuts = 0; cuts < 3; cuts++) {
      await progress();
      await site.sql(`
        select pg_terminate_backend(pid) from pg_stat_activity
        where state = 'active' and pid <> pg_backend_pid() and application_name = 'waybill'`);
    }
    sending = false;
    await Promise.all(senders);

    await site.completed(sent, 30_000);
    expect(await site.count(`waybill.cases where facts -> 'total' = '1'`)).to.equal(sent);
    expect(
      await site.count(
        `waybill.tasks where coalesce(json_array_length(detail -> 'executions'), 0) <> 1`,
      ),
    ).to.equal(0);
  });

  it("starts a new pool of jobs when the old one has given up, and unlocks its jobs", async () => {
    await site.node({ handlers: HANDLERS, silenceMs: 1000 });
    const api = await site.node();
    const poolId = async () => (await site.sql("select pool_id from waybill.workers"))[0].pool_id;
    const first = await until(poolId);
    await site.sql(`
      create function fail() returns trigger language plpgsql as 'begin raise $$gone$$; end';
      create trigger fail before delete on graphile_worker._private_jobs for each row
      when (old.locked_by = '${first}') execute function fail()`);
    await api.publish("Run", { id: "a" });

    await until(async () => (await poolId()) !== first);
    await until(async () => (await site.count("graphile_worker.jobs")) === 0);
    await api.publish("Run", { id: "b" });
    await site.completed(2, 4000);
  });
});
