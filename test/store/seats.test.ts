import { expect } from "chai";
import { EvidenceStore } from "../../src/store/evidence.js";
import { readSeenEvidence } from "../../src/store/reads/citations.js";
import { taskList } from "../../src/store/reads/filters.js";
import { countList, readList } from "../../src/store/reads/lists.js";
import { readRows } from "../../src/store/reads/rows.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { gate, HANDLERS, JOBS, TENANT, useInstallation } from "../runtime/installation.js";
import { until } from "../support/until.js";

describe("a task that runs straight from its opening", () => {
  const site = useInstallation();
  const everyone = { tenant: TENANT, readsAll: true, memberships: [] };
  const member = (role, scope) => ({
    tenant: TENANT,
    readsAll: false,
    memberships: [{ role, caseType: "JOB", scope, reads: [] }],
  });
  const stepsIn = async (table) =>
    (await site.sql(`select step from only waybill.${table} order by id`)).map(({ step }) => step);
  const list = (viewer, filter, after = null, limit = 10) =>
    readList(site.database.pool, viewer, taskList(filter), { after, limit });

  it("passes its seat on to the next, and enters `tasks` when it ends", async () => {
    const [first, second] = [gate(), gate()];
    const handlers = {
      Work: ({ n }) => first.then(() => n),
      Finish: ({ n }) => second.then(() => n),
    };
    await (await site.node({ handlers })).publish("Run", { id: "a" });
    const [{ seat }] = await site.sql("select seat from waybill.seats");
    expect([await stepsIn("seats"), await stepsIn("tasks")]).to.deep.equal([["first"], []]);

    first.open();
    await until(() => site.count("only waybill.tasks"));
    expect(await site.sql("select seat, step from waybill.seats")).to.deep.equal([
      { seat, step: "second" },
    ]);

    second.open();
    await site.completed();
    expect([await stepsIn("seats"), await stepsIn("tasks")]).to.deep.equal([
      [],
      ["first", "second"],
    ]);
  });

  it("keeps its seat when another process has written its case", async () => {
    const held = gate();
    const worker = await site.node({
      handlers: { ...HANDLERS, Work: ({ n }) => held.then(() => n) },
    });
    await worker.publish("Spread", { id: "a", width: 5 });
    await (await site.node()).publish("Count", { id: "a", n: 100 });
    expect(await site.count("waybill.seats")).to.equal(5);
    held.open();
    await site.completed();
    expect((await site.facts("a")).total).to.equal(115);
    expect([await site.count("waybill.seats"), await site.count("waybill.tasks")]).to.eql([0, 5]);
  });

  it("stays for a tool call and an attachment, and leaves once it cites a file", async () => {
    const attaching = JOBS.replace("Work(n: 1)", "Work(n: 1) { attach Photo }");
    await site.deploy(`${attaching} message Photo for JOB { id: Text, file: Evidence? }`);
    const [called, held] = [gate(), gate()];
    const Work = ({ n }, task) =>
      task
        .call("lookUp", { n })
        .then(called.open)
        .then(() => held);
    const worker = await site.node({ handlers: { ...HANDLERS, Work }, tools: { lookUp: () => 1 } });
    const api = await site.node();
    await worker.publish("Run", { id: "a" });
    await called;
    await api.publish("Photo", { id: "a" });
    expect([await stepsIn("seats"), await stepsIn("tasks")]).to.deep.equal([["first"], []]);

    const shelf = new EvidenceStore(site.database.pool, DEFAULT_LIMITS);
    const file = await shelf.add(TENANT, Buffer.from("a"), "text/plain", "upload");
    await api.publish("Photo", { id: "a", file });
    expect([await stepsIn("seats"), await stepsIn("tasks")]).to.deep.equal([[], ["first"]]);
    const seenBy = (role) =>
      readSeenEvidence(site.database.pool, { ...member(role, null), subject: "s" }, [file]);
    expect([await seenBy("DESK"), await seenBy("OTHER")]).to.deep.equal([[file], []]);

    held.open(7);
    await site.completed();
    const [, { detail, result }] = await list(everyone, {});
    expect([result, detail.attached.length, detail.executions[0].toolCalls]).to.eql([7, 2, 1]);
  });

  it("is read, listed in order and counted like any other, by those who may see it", async () => {
    const node = await site.node({ handlers: { ...HANDLERS, Finish: () => gate() } });
    for (const [index, id] of ["a", "b"].entries()) {
      await node.publish("Run", { id });
      await until(async () => (await site.count("only waybill.tasks")) > index);
    }
    const told = (tasks) => tasks.map(({ address, step }) => `${address.key[0]} ${step}`);
    const all = ["b second", "b first", "a second", "a first"];
    for (const filter of [{}, { role: "DESK" }, { kinds: ["CODE"] }, { held: false }]) {
      const page = await list(everyone, filter, null, 3);
      expect(told([...page, ...(await list(everyone, filter, page[2]))])).to.deep.equal(all);
      expect(await countList(site.database.pool, everyone, taskList(filter))).to.equal(4);
    }
    const running = await list(everyone, { states: ["RUNNING"] });
    expect(told(running)).to.deep.equal(["b second", "a second"]);
    expect(told(await list(everyone, { states: ["SUCCEEDED"] }))).to.eql(["b first", "a first"]);
    expect(await readRows(site.database.pool, everyone, "tasks", running)).to.have.length(2);

    const ofA = member("DESK", { fact: "id", value: "a" });
    expect(told(await list(member("DESK", null), {}))).to.deep.equal(all);
    expect(told(await list(ofA, { states: ["RUNNING"] }))).to.deep.equal(["a second"]);
    expect(await list(member("OTHER", null), { states: ["RUNNING"] })).to.deep.equal([]);
    expect(await list({ ...everyone, tenant: "other" }, { role: "DESK" })).to.deep.equal([]);
    const [ofB, own] = await readRows(site.database.pool, ofA, "tasks", running);
    expect([ofB, own.input]).to.deep.equal([null, { n: 1 }]);
  });
});
