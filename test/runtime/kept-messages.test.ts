import { expect } from "chai";
import { LOAD } from "../../src/store/cases/load-cases.js";
import { until } from "../support/until.js";
import { gate, job, JOBS, TENANT, useInstallation } from "./installation.js";

const MANY = 300;

describe("a case with many messages on offer", () => {
  const site = useInstallation();
  const send = (node, message, count, fields = {}) =>
    node.engine.publishMany(
      TENANT,
      Array.from({ length: count }, () => ({ message, payload: { id: "a", ...fields } })),
    );

  /** An engine that has not seen the case, and the kept messages in each of its loads. */
  async function newcomer() {
    const node = await site.node();
    const run = node.database.run.bind(node.database);
    const loads = [];
    node.database.run = async (statement, ...rest) => {
      const rows = await run(statement, ...rest);
      if (statement === LOAD && rows[0].lists)
        loads.push(JSON.parse(rows[0].lists).dispatches.length);
      return rows;
    };
    return Object.assign(node, { loads });
  }

  it("takes another, and knows a repeat, without loading them all", async () => {
    const first = await site.node();
    await send(first, "Count", MANY, { n: 1 });
    await first.publish("Count", { id: "a", n: 1 }, "last");

    const node = await newcomer();
    expect((await node.publish("Count", { id: "a", n: 1 }, "last")).duplicate).to.equal(true);
    await node.publish("Count", { id: "a", n: 1 });
    expect(node.loads).to.deep.equal([64]);
    expect((await site.facts("a")).total).to.equal(MANY + 2);
  });

  it("offers the newest of them to a wait that opens, and applies what came with it once", async () => {
    const first = await site.node();
    await send(first, "Count", MANY, { n: 1 });
    await send(first, "Reply", 1);

    const node = await newcomer();
    await node.engine.publishMany(TENANT, [
      { message: "Count", payload: { id: "a", n: 1000 } },
      { message: "Await", payload: { id: "a", patience: "PT1H" } },
    ]);
    expect(node.loads).to.deep.equal([64, MANY + 1]);
    expect((await site.facts("a")).total).to.equal(MANY + 1001);
  });

  it("is not taken for a new case when it has to be loaded again for them", async () => {
    const asking = 'task asked = Ask() { after 1h { fail "late" } }  wait reply =';
    await site.deploy(
      `${JOBS.replace("wait reply =", asking)} skill Ask() -> Int { executor human }`,
    );
    const first = await site.node();
    await send(first, "Count", MANY, { n: 1 });
    await first.publish("Await", { id: "a", patience: "PT1H" });
    const [{ id: taskId }] = await site.sql("select id from waybill.tasks");

    const node = await site.node();
    await node.publish("Count", { id: "a", n: 0 });
    for (let n = 0; n < 10; n++) await node.publish("Count", { id: `new${n}`, n });
    const held = gate();
    node.once["before-commit"] = () => held;
    const inFlight = node.publish("Count", { id: "a", n: 0 });
    await until(() => !node.once["before-commit"]);
    const counted = node.publish("Count", { id: "a", n: 1000 }, "m1");
    await node.publish("Count", { id: "other", n: 0 });
    const finish = { kind: "finishTask", taskId, result: 1, actor: "clerk" };
    const finished = node.engine.execute(TENANT, job("a"), finish).catch((error) => error);
    held.open();

    await inFlight;
    expect((await counted).duplicate).to.equal(false);
    expect((await finished).task.state).to.equal("SUCCEEDED");
    expect((await site.facts("a")).total).to.equal(MANY + 1000);
  });

  it("replays them all to a process that begins", async () => {
    await site.deploy(`${JOBS}
      process LATE for JOB on failure hold {
        begin on Count { set case.notes = [] }
        rule answer on Reply { set case.total += 1 }
      }`);
    await send(await site.node(), "Reply", MANY);
    await (await newcomer()).publish("Count", { id: "a", n: 0 });
    await until(async () => (await site.facts("a")).total === MANY);
  });

  it("forgets them all in time, once they have expired", async () => {
    await site.deploy(JOBS.replace("Reply for JOB", "Reply for JOB keep 1s"));
    await send(await site.node(), "Reply", MANY);
    const node = await newcomer();
    await until(async () => {
      await node.publish("Count", { id: "a", n: 1 });
      return (await site.count("waybill.dispatches where live and message = 'Reply'")) === 0;
    });
  });
});
