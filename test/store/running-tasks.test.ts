import { expect } from "chai";
import { EvidenceStore } from "../../src/store/evidence.js";
import { readSeenEvidence } from "../../src/store/reads/citations.js";
import { taskList } from "../../src/store/reads/filters.js";
import { countList, readList } from "../../src/store/reads/lists.js";
import { readRows } from "../../src/store/reads/rows.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { gate, HANDLERS, JOBS, TENANT, useInstallation } from "../runtime/installation.js";
import { until } from "../support/until.js";

describe("a task that is running", () => {
  const site = useInstallation();
  const everyone = { tenant: TENANT, readsAll: true, memberships: [] };
  const member = (role, scope) => ({
    tenant: TENANT,
    readsAll: false,
    memberships: [{ role, caseType: "JOB", scope, reads: [] }],
  });
  const list = (viewer, filter, after = null, limit = 10) =>
    readList(site.database.pool, viewer, taskList(filter), { after, limit });

  it("keeps its tool calls and attachments, and shows a file that it cites to its role", async () => {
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

    const shelf = new EvidenceStore(site.database.pool, DEFAULT_LIMITS);
    const file = await shelf.add(TENANT, Buffer.from("a"), "text/plain", "upload");
    await api.publish("Photo", { id: "a", file });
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
      await until(async () => (await site.count("waybill.tasks where not live")) > index);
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

    const ofA = member("DESK", { fact: "id", values: ["a"] });
    expect(told(await list(member("DESK", null), {}))).to.deep.equal(all);
    expect(told(await list(ofA, { states: ["RUNNING"] }))).to.deep.equal(["a second"]);
    expect(await list(member("OTHER", null), { states: ["RUNNING"] })).to.deep.equal([]);
    expect(await list({ ...everyone, tenant: "other" }, { role: "DESK" })).to.deep.equal([]);
    const [ofB, own] = await readRows(site.database.pool, ofA, "tasks", running);
    expect([ofB, own.input]).to.deep.equal([null, { n: 1 }]);
  });
});
