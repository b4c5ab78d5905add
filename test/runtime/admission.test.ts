import { expect } from "chai";
import { mostInAnyPeriod } from "../support/most-in-any-period.js";
import { until } from "../support/until.js";
import { gate, TENANT, useInstallation } from "./installation.js";

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

const pack = (limit) => `
case ORDER key id { id: Text, rush: Int = 0 }
message Order for ORDER { id: Text, outside: Bool = false, rush: Int = 0 }
message Hurry for ORDER { id: Text, rush: Int }
role DESK { owner "lead", reads rush }
skill Here() { executor code  ${limit} }
skill There() { executor external  ${limit} }
skill Free() { executor external }
workflow SERVE(outside: Bool) for ORDER owner DESK on failure hold {
  outcome DONE
  if outside { task there = There() { priority case.rush }  task free = Free() }
  else { task here = Here() { priority case.rush } }
  complete DONE
}
process ORDERING for ORDER on failure hold {
  begin on Order as m { set case.rush = m.rush  start SERVE(outside: m.outside) }
  rule hurry on Hurry as m { set case.rush = m.rush }
  rule finish when reached(SERVE.DONE) { complete }
}`;

const claim = ({ engine }, more?) =>
  engine.claim(TENANT, {
    skills: ["There"],
    limit: 4,
    leaseMs: 60_000,
    waitMs: 0,
    worker: "erp",
    ...more,
  });

const complete = ({ engine }, { case: address, attempt: { taskId, token } }) => {
  const end = { state: "SUCCEEDED", result: null };
  return engine.execute(TENANT, address, { kind: "endAttempt", taskId, token, end });
};

describe("the order and the pace of work", () => {
  const site = useInstallation();
  const deploy = (limit = "") => site.deploy(pack(limit));
  const run = (node, id, more?) => node.publish("Order", { id: `${id}`, ...more });

  for (const { limit, ...options } of [{ limit: "concurrency 1" }, { limit: "", concurrency: 1 }]) {
    it(`starts the most urgent task next, under ${limit || "a full worker"}`, async () => {
      await deploy(limit);
      const [order, held] = [[], gate()];
      const Here = (_, task) => {
        order.push(Number(task.caseKey[0]));
        return held;
      };
      const node = await site.node({ handlers: { Here }, ...options });
      await run(node, 1);
      await until(() => order.length === 1);
      for (const [id, rush] of [
        [2, -1],
        [3, 0],
        [4, 0],
        [5, 5],
        [6, 0],
      ])
        await run(node, id, { rush });
      await node.publish("Hurry", { id: "4", rush: 9 });
      held.open();
      await site.completed(6);
      expect(order).to.eql([1, 4, 5, 3, 6, 2]);
    });
  }

  it("gives the most urgent task to a claim", async () => {
    await deploy();
    const node = await site.node();
    for (const id of upTo(5)) await run(node, id, { outside: true, rush: id % 3 });
    const claimed = await claim(node, { limit: 3 });
    expect(claimed.map((it) => it.case.key[0])).to.eql(["2", "5", "1"]);
  });

  it("keeps to a shared rate over three workers and a claimant, though one is killed", async () => {
    await deploy("rate 10 per 200ms shared PORT");
    const [here, there] = [[], []];
    const Here = () => void here.push(performance.now());
    const nodes = await Promise.all(upTo(3).map(() => site.node({ handlers: { Here } })));
    const api = await site.node();
    await Promise.all(upTo(60).map((id) => run(nodes[id % 3], id, { outside: id % 4 === 0 })));
    const claiming = (async () => {
      while (there.length < 15) {
        const claimed = await claim(api, { waitMs: 1000 });
        there.push(...claimed.map(() => performance.now()));
      }
    })();
    await until(() => here.length >= 30);
    nodes[0].kill();
    await claiming;
    expect(mostInAnyPeriod([...here, ...there], 200)).to.be.within(1, 10);
  });

  it("lets a claim pass over a skill whose rate is spent", async () => {
    await deploy("rate 1 per 1h");
    const node = await site.node();
    for (const id of upTo(3)) await run(node, id, { outside: true });
    const [first, ...more] = await claim(node);
    expect(more).to.eql([]);
    await complete(node, first);
    const next = await claim(await site.node(), { skills: ["There", "Free"], limit: 1 });
    expect(next.map(({ attempt }) => attempt.skill.name)).to.eql(["Free"]);
  });

  it("takes back a lease whose commit outlasted its place in the rate", async () => {
    await deploy("rate 1 per 100ms");
    const node = await site.node({ handlers: { Here() {} } });
    const real = performance.now.bind(performance);
    await run(node, 1);
    node.once["after-commit"] = () => void (performance.now = () => real() + 3500);
    try {
      await site.completed(1);
    } finally {
      performance.now = real;
    }
    expect(await site.executions("here")).to.eql(["CANCELLED", "SUCCEEDED"]);
  });

  it("leaves many cases to share each commit under a rate that is not reached", async () => {
    await deploy("rate 100000 per 1s");
    const node = await site.node({ handlers: { Here() {} } });
    await Promise.all(upTo(200).map((id) => run(node, id)));
    await site.completed(200);
    expect(node.commits).to.be.below(170);
    await until(async () => (await site.count("waybill.rate_starts where holder <> ''")) === 0);
  });
});
