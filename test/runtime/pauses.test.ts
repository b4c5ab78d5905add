import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { scheduleAddress } from "../../src/kernel/messages/address.js";
import { bindChannel } from "../../src/runtime/outbox/bind-channel.js";
import { readGauges } from "../../src/store/upkeep/gauges.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { PARCELS } from "../support/parcels.js";
import { useReceivers } from "../support/receiver.js";
import { until } from "../support/until.js";
import { HANDLERS, job, JOBS, refusalOf, TENANT, useInstallation } from "./installation.js";

describe("a pause", () => {
  const site = useInstallation();
  const listen = useReceivers();
  const QUICK = { silenceMs: 2000 };
  const setPaused = ({ engine }, kind, target, paused = true) =>
    engine.setPaused(TENANT, { kind, target, paused, reason: "outage", actor: "olga" });
  const claim = ({ engine }, limit = 1) =>
    engine.claim(TENANT, { skills: ["Outside"], limit, leaseMs: 60_000, waitMs: 0, worker: "erp" });

  async function operate({ engine }, kind, address) {
    const text =
      "select p.id from waybill.processes p join waybill.cases c on c.id = case_id where key = $1";
    const [{ id: processId }] = await site.sql(text, [JSON.stringify(address.key)]);
    return engine.execute(TENANT, address, { kind, processId, reason: "a dispute" });
  }

  it("of a skill stops every worker, also one whose lease was being committed", async () => {
    await site.deploy(JOBS.replace("tools lookUp  attempts 3", "unrepeatable attempts 1"));
    let runs = 0;
    const handlers = { ...HANDLERS, Work: () => ++runs };
    const [api, worker] = await Promise.all([site.node(), site.node({ handlers, ...QUICK })]);
    worker.once["before-commit"] = () => setPaused(api, "SKILL", "Work");
    await worker.publish("Run", { id: "a" });
    const joined = await site.node({ handlers, ...QUICK });
    await joined.publish("Run", { id: "b" });
    await until(async () => (await site.count("waybill.tasks where state = 'PLANNED'")) === 2);
    expect(runs).to.equal(0);
    expect((await refusalOf(setPaused(api, "SKILL", "Work"))).message).to.match(
      /by olga at .*: outage/,
    );
    await setPaused(api, "SKILL", "Work", false);
    await site.completed(2, 4000);
    expect(runs).to.equal(2);
    expect((await refusalOf(setPaused(api, "SKILL", "Work", false))).code).to.equal("CONFLICT");
    expect(
      await site.count("waybill.events where kind like '%PAUSED' and actor = 'olga'"),
    ).to.equal(2);
  });

  it("of a skill stops claims, also one that had found its task", async () => {
    const [one, two] = await Promise.all([site.node(), site.node()]);
    await one.publish("Outsource", { id: "a", width: 1 });
    one.once["before-commit"] = () => setPaused(two, "SKILL", "Outside");
    expect(await claim(one)).to.eql([]);
    await until(async () => (await site.count("waybill.tasks where state = 'PLANNED'")) === 1);
    expect(await claim(two)).to.eql([]);
    await setPaused(one, "SKILL", "Outside", false);
    expect(await claim(two)).to.have.length(1);
  });

  it("of an instance keeps its tasks out of the way, and its timers waiting", async () => {
    const api = await site.node();
    for (const id of ["a", "b"]) await api.publish("Outsource", { id, width: 1 });
    await api.publish("Await", { id: "c", patience: "PT0.2S" });
    for (const id of ["a", "c"]) await operate(api, "pauseProcess", job(id));
    expect((await claim(api)).map((it) => it.case.key)).to.eql([["b"]]);
    await sleep(250);
    await api.engine.execute(TENANT, job("c"), { kind: "wake" });
    expect((await site.facts("c")).total).to.equal(0);
    for (const id of ["a", "c"]) await operate(api, "unpauseProcess", job(id));
    expect((await site.facts("c")).total).to.equal(100);
    expect((await claim(api)).map((it) => it.case.key)).to.eql([["a"]]);
  });

  it("of an instance is answered only when what it had leased has begun", async () => {
    const told = [];
    const handlers = { ...HANDLERS, Work: () => (told.push("begun"), sleep(400, 1)) };
    const [api, worker] = await Promise.all([site.node(), site.node({ handlers, ...QUICK })]);
    let paused: Promise<unknown>;
    worker.once["after-commit"] = () => {
      paused = operate(api, "pauseProcess", job("a")).then(() => told.push("answered"));
      return sleep(300);
    };
    await worker.publish("Run", { id: "a" });
    await paused;
    expect(told).to.eql(["begun", "answered"]);
  });

  it("of an instance stops a claim that it overtakes", async () => {
    const [one, two] = await Promise.all([site.node(), site.node()]);
    await one.publish("Outsource", { id: "a", width: 1 });
    one.once["after-commit"] = () => operate(two, "pauseProcess", job("a"));
    expect(await claim(one)).to.eql([]);
    await until(async () => (await site.count("waybill.tasks where state = 'RUNNING'")) === 0);
    await operate(two, "unpauseProcess", job("a"));
    expect(await claim(two)).to.have.length(1);
  });

  it("of a schedule keeps back its ticks, and every kind has its gauge", async () => {
    await site.deploy(`${JOBS}
      channel ERP(text: Text) { }
      schedule TICK "* * * * * *" in "UTC" { publish Count(id: "ticks", n: 1) }`);
    const { engine, publish } = await site.node({ handlers: HANDLERS });
    const schedule = (kind) =>
      engine.execute(TENANT, scheduleAddress("TICK"), { kind, reason: "so" });
    const fired = () => site.count("waybill.events where kind = 'SCHEDULE_FIRED'");
    const gauges = async () => {
      const { tenants } = await readGauges(site.database.pool);
      const own = tenants.find(({ tenant }) => tenant === TENANT);
      return ["schedules", "skills", "channels", "processes"].map((it) => own[`${it}_paused`]);
    };
    await schedule("pauseSchedule");
    const before = await fired();
    expect(await gauges()).to.eql([1, 0, 0, 0]);
    await publish("Count", { id: "a", n: 1 });
    await operate({ engine }, "pauseProcess", job("a"));
    for (const skill of ["Work", "Finish"]) await setPaused({ engine }, "SKILL", skill);
    await setPaused({ engine }, "CHANNEL", "ERP");
    await sleep(1100);
    expect([await gauges(), await fired()]).to.eql([[1, 2, 1, 1], before]);
    await schedule("unpauseSchedule");
    await operate({ engine }, "unpauseProcess", job("a"));
    expect([await gauges(), (await fired()) > before]).to.eql([[0, 2, 1, 0], true]);
  });

  it("keeps back the sends of a channel, and those of one instance without blocking others", async () => {
    await site.deploy(PARCELS);
    const [api, chat] = await Promise.all([site.node(), listen(() => ({ json: { id: "1" } }))]);
    await bindChannel(
      { database: site.database, engine: api.engine, limits: DEFAULT_LIMITS },
      {
        tenant: TENANT,
        actor: "test",
        channel: "ERP",
        connector: "http",
        settings: { url: chat.url },
      },
    );
    await site.node({ handlers: {}, egressAllow: ["127.0.0.1"], ...QUICK });
    const amounts = () => chat.requests.map(({ json }) => json.amount);
    await setPaused(api, "CHANNEL", "ERP");
    for (const id of ["1", "2"]) await api.publish("Bill", { id, amount: id });
    const first = { type: "PARCEL", key: ["1"] };
    await operate(api, "pauseProcess", first);
    await until(async () => (await site.count("waybill.destinations")) === 1);
    await sleep(250);
    expect(amounts()).to.eql([]);
    await setPaused(api, "CHANNEL", "ERP", false);
    await site.completed(1);
    expect(amounts()).to.eql(["2"]);
    await operate(api, "unpauseProcess", first);
    await site.completed(2);
    expect(amounts()).to.eql(["2", "1"]);
  });
});
