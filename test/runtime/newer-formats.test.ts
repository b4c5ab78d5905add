import { expect } from "chai";
import { IR_FORMAT } from "../../src/ir/definition.js";
import { prune } from "../../src/runtime/upkeep/prune.js";
import { CASE_FORMAT } from "../../src/store/formats.js";
import { verifyDatabase } from "../../src/store/verify.js";
import { until } from "../support/until.js";
import { gate, HANDLERS, JOBS, refusalOf, TENANT, useInstallation } from "./installation.js";

describe("a process that meets what a newer build has written", () => {
  const site = useInstallation();
  const NEWER = CASE_FORMAT + 1;
  /** As a commit of that build would. Its stamp would change too, which makes a cache stale. */
  const setFormat = (id, format) =>
    site.sql("update waybill.cases set format = $1, stamp = -stamp where key = $2", [
      format,
      `["${id}"]`,
    ]);
  const passedOn = () =>
    site.sql(`
      select identifier, payload from graphile_worker._private_jobs j
      join graphile_worker._private_tasks t on t.id = j.task_id where identifier like 'run@%'`);
  const addNewerWorker = () =>
    site.sql("insert into waybill.workers (id, offer, has_room) values ('newer', $1, true)", [
      { handlers: [], models: [], formats: { ir: IR_FORMAT, case: NEWER } },
    ]);

  it("refuses that case's commands with the reason, and serves the others in their batch", async () => {
    const warnings = [];
    const quiet = () => {};
    const log = { debug: quiet, info: quiet, error: quiet, warn: (about) => warnings.push(about) };
    const [first, node] = [await site.node(), await site.node({ log })];
    for (const id of ["a", "b"]) await first.publish("Count", { id, n: 1 });
    await setFormat("a", NEWER);

    for (const process of [first, node, node]) {
      const [refusal] = await Promise.all([
        refusalOf(process.publish("Count", { id: "a", n: 1 })),
        process.publish("Count", { id: "b", n: 1 }),
      ]);
      expect(refusal.code).to.equal("UNAVAILABLE");
      expect(refusal.message).to.include(
        `written by a newer version of Waybill, in format ${NEWER}`,
      );
    }
    expect([(await site.facts("a")).total, (await site.facts("b")).total]).to.eql([1, 4]);
    expect(warnings.map(({ tenant, isServed }) => [tenant, isServed])).to.eql([[TENANT, false]]);
    expect((await refusalOf(verifyDatabase(site.database))).message).to.include("newer version");
    await setFormat("a", CASE_FORMAT);
  });

  it("leaves a due case as it is, and is not ready until a newer worker is alive", async () => {
    await (await site.node()).publish("Run", { id: "a" });
    await setFormat("a", NEWER);
    const { engine } = await site.node({ handlers: HANDLERS });
    expect(await until(() => engine.unreadiness)).to.include(`case format ${NEWER}`);
    expect(await site.sql("select state from waybill.tasks")).to.eql([{ state: "PLANNED" }]);
    expect(await passedOn()).to.eql([]);

    await addNewerWorker();
    await until(() => engine.unreadiness === undefined);
    await site.sql("update waybill.cases set wake_at = 1");
    await until(async () => (await passedOn()).length > 0);
    expect((await passedOn())[0].identifier).to.equal(`run@case${NEWER}`);
  });

  it("passes on the result of an attempt that it was running", async () => {
    const held = gate();
    const node = await site.node({ handlers: { ...HANDLERS, Work: () => held } });
    await node.publish("Run", { id: "a" });
    await setFormat("a", NEWER);
    held.open(41);
    await until(async () => (await passedOn()).length > 0);
    const [{ payload }, ...more] = await passedOn();
    expect([payload[3].end.result, more]).to.eql([41, []]);

    await setFormat("a", CASE_FORMAT);
    await site.sql("select graphile_worker.add_job('run', $1)", [JSON.stringify(payload)]);
    await site.completed();
    expect([await site.executions("first"), (await site.facts("a")).total]).to.eql([
      ["SUCCEEDED"],
      41,
    ]);
  });

  it("gives up an attempt whose tool call it cannot audit, without failing it", async () => {
    const held = gate();
    const Work = (input, task) => held.then(() => task.call("lookUp", input));
    const node = await site.node({ handlers: { ...HANDLERS, Work }, tools: { lookUp: () => 1 } });
    await node.publish("Run", { id: "a" });
    await setFormat("a", NEWER);
    held.open();
    await until(async () => (await passedOn()).length > 0);
    expect((await passedOn())[0].payload[3].end).to.eql({ state: "CANCELLED" });
    await setFormat("a", CASE_FORMAT);
  });

  it("does not prune such a case", async () => {
    const node = await site.node({ handlers: HANDLERS });
    for (const id of ["a", "b"]) await node.publish("Run", { id });
    await site.completed(2);
    await site.sql(`update waybill.dispatches set live = false`);
    await setFormat("a", NEWER);
    await prune(site.database, 0);
    expect(await site.sql("select key from waybill.cases")).to.eql([{ key: '["a"]' }]);
    await setFormat("a", CASE_FORMAT);
  });

  it("leaves a tenant whose release is in a newer format, and serves the other tenants", async () => {
    const node = await site.node({ handlers: HANDLERS });
    await site.deploy(JOBS, "other");
    await node.publish("Count", { id: "a", n: 1 });
    await site.deploy(`${JOBS} enum Colour { RED }`);
    await site.sql(
      "update waybill.releases set program = jsonb_set(program::jsonb, '{format}', $1) where number = 2",
      [IR_FORMAT + 1],
    );
    const uses = [
      () => node.publish("Count", { id: "a", n: 1 }),
      () => node.publish("Run", { id: "new" }),
      () => site.deploy(JOBS),
    ];
    for (const use of uses) {
      expect((await refusalOf(use())).message).to.include(
        "Release 2 was written by a newer version",
      );
    }
    expect(node.engine.unreadiness).to.include(`ir format ${IR_FORMAT + 1}`);
    await node.publish("Run", { id: "a" }, undefined, "other");
    await site.completed();
    expect(await site.count("waybill.cases")).to.equal(2);
  });
});
