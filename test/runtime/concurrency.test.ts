import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { reserveSlots } from "../../src/store/work/skill-slots.js";
import { until } from "../support/until.js";
import { gate, JOBS, useInstallation } from "./installation.js";

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

describe("a skill's concurrency", () => {
  const site = useInstallation();
  const ration = (node, id, width = 1) => node.publish("Ration", { id: `${id}`, width });
  const reserved = async () =>
    (await site.sql("select coalesce(sum(count), 0) as sum from waybill.skill_slots"))[0].sum;
  beforeEach(() => site.sql("delete from waybill.skill_slots"));

  it("leaves many cases to share each commit", async () => {
    await site.deploy(JOBS.replace("concurrency 3", "concurrency 1000"));
    const node = await site.node({ handlers: { Scarce: ({ n }) => n } });
    await Promise.all(upTo(300).map((id) => ration(node, id)));
    await site.completed(300);
    expect(node.commits).to.be.below(250);
  });

  it("starts the oldest task first, and gives its slots back when there is no more", async () => {
    await site.deploy(JOBS.replace("concurrency 3", "concurrency 1"));
    const [order, held] = [[], gate()];
    const Scarce = ({ n }, task) => held.then(() => order.push(Number(task.caseKey[0])) && n);
    const node = await site.node({ handlers: { Scarce } });
    for (const id of upTo(12)) await ration(node, id);
    held.open();
    await site.completed(12);
    expect(order).to.eql(upTo(12));
    await until(async () => (await reserved()) === 0);
  });

  it("is not kept by a worker that is too small to use it", async () => {
    let running = 0;
    const Scarce = () => new Promise(() => running++);
    const small = await site.node({ handlers: { Scarce }, concurrency: 1 });
    await ration(small, "a");
    await until(() => running === 1);
    await ration(await site.node({ handlers: { Scarce } }), "b", 5);
    await until(() => running === 3);
    await sleep(200);
    expect(running).to.equal(3);
  });

  it("stays with a worker that was taken for dead, until its attempts have ended", async () => {
    let running = 0;
    const node = await site.node({ handlers: { Scarce: () => new Promise(() => running++) } });
    await ration(node, "a", 3);
    await until(() => running === 3);
    node.kill();
    await site.sql("delete from waybill.workers");
    const [{ tenant }] = await site.sql("select tenant from waybill.tasks");
    const request = { tenant, skill: "Scarce", holder: "next", concurrency: 3, wanted: 3 };
    expect(await reserveSlots(site.database, request)).to.equal(0);
    await site.node({ handlers: { Scarce: ({ n }) => n }, silenceMs: 500 });
    await site.completed(1);
  });

  it("follows a release that lowers it", async () => {
    let [running, most] = [0, 0];
    const Scarce = async ({ n }) => {
      most = Math.max(most, ++running);
      await sleep(10);
      running--;
      return n;
    };
    const nodes = await Promise.all(upTo(2).map(() => site.node({ handlers: { Scarce } })));
    await ration(nodes[0], "before", 9);
    await site.completed(1);
    await site.deploy(JOBS.replace("concurrency 3", "concurrency 1"));
    most = 0;
    await Promise.all(upTo(6).map((id) => ration(nodes[id % 2], id, 3)));
    await site.completed(7);
    expect(most).to.equal(1);
  });
});
