import { expect } from "chai";
import { DEPLOY, useApi } from "./support/api.js";

const ASK = `wait got = Ping { after 9d { fail "late" } }  review ok = got.n { after 9d { fail "late" } }`;
const pack = (body) => `
  case JOB key id { id: Code }
  message Go for JOB { id: Code }
  message Ping for JOB { id: Code, n: Int }
  role DESK { owner "lead" }
  flow Ask() for JOB -> Int { ${ASK}  return ok }
  workflow W() for JOB owner DESK { outcome DONE  ${body}  complete DONE }
  process P for JOB { begin on Go { start W() } }`;

describe("a flow, in the API", () => {
  const api = useApi();
  const steps = async (caller, step?) => {
    const query = "query ($step: String) { tasks(step: $step) { nodes { step state } } }";
    const { nodes } = await caller.get(query, { step });
    return nodes.map((task) => `${task.step} ${task.state}`).sort();
  };

  it("has its steps listed and filtered under the name of their call", async () => {
    const home = await api.tenant(pack("call si = Ask()"));
    await home.admin.publish("Go", { id: "J" });
    for (const caller of [home.admin, await home.caller({ roles: ["DESK"] })]) {
      for (const name of ["si.got", "W.si.got"]) {
        expect(await steps(caller, name)).to.eql(["si.got WAITING_INPUT"]);
      }
      expect(await steps(caller, "si.ok")).to.eql([]);
      const { message } = await caller.refusal(`{ tasks(step: "si.gott") { totalCount } }`);
      expect(message).to.include("did you mean `si.got`?");
    }
  });

  it("is one node of a graph, unless that asks for its call to be open", async () => {
    const { admin } = await api.tenant(pack("call si = Ask()"));
    const { outlines } = await admin.get(`{ release { outlines {
      name closed: graph { nodes { label } } open: graph(open: "si") { nodes { label } } } } }`);
    const labels = (name, graph) =>
      outlines.find((it) => it.name === name)[graph].nodes.map(({ label }) => label);
    expect(labels("W", "closed")).to.eql(["W", "si", "DONE"]);
    expect(labels("W", "open")).to.include.members(["si.got", "si.ok"]);
    expect(labels("Ask", "closed")).to.include.members(["got", "ok"]);
  });

  it("takes in the open step of a stored instance, by a migration's renames", async () => {
    const { admin } = await api.tenant(pack(ASK));
    await admin.publish("Go", { id: "J" });
    await admin.get(DEPLOY, { files: [{ path: "pack.way", text: pack("call si = Ask()") }] });
    const { nodes } = await admin.get(
      "{ processInstances { nodes { id expectedVersion: version } } }",
    );
    const { id, expectedVersion } = nodes[0];
    const migrate = (to) => `mutation { migrate(input: {
      instances: { id: "${id}", expectedVersion: ${expectedVersion} }, toRelease: 2, reason: "shared",
      renames: { from: "W.got", to: "${to}" } }) { state } }`;
    expect((await admin.refusal(migrate("si.got"))).message).to.include("as W.si.got");
    await admin.get(migrate("W.si.got"));
    await admin.publish("Ping", { id: "J", n: 4 });
    expect(await steps(admin)).to.eql(["si.got SUCCEEDED", "si.ok WAITING_REVIEW"]);
  });
});
