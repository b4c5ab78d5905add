import { expect } from "chai";
import { useApi } from "./support/api.js";
import { PACK } from "./support/pack.js";

const INSPECTIONS = `
case INSPECTION key no { no: Code, rush: Int = 0, by: Instant?, handler: Text? }
message Ask for INSPECTION { no: Code, rush: Int = 0, by: Instant?, handler: Text? }
role INSPECTOR { owner "lead", reads rush, by, handler }
schedule HOURLY "0 * * * *" in "UTC" { alert "tick" }
workflow INSPECT() for INSPECTION owner INSPECTOR on failure hold {
  outcome DONE
  review looked = case.rush { assign case.handler  priority case.rush  due case.by  after 1d { fail "late" } }
  complete DONE
}
process INSPECTING for INSPECTION on failure hold {
  begin on Ask as m { set case.rush = m.rush  set case.handler = m.handler  start INSPECT() }
  rule change on Ask as m { set case.rush = m.rush  set case.by = m.by }
}`;

describe("the order of work, and pauses, in the API", () => {
  const api = useApi();
  let admin;
  beforeEach(async () => {
    const home = await api.tenant();
    await home.deploy(PACK + INSPECTIONS);
    admin = home.admin;
  });

  it("pages the inbox by priority and then by age", async () => {
    const rushes = [0, 5, -2, 0, 9, 5, -1, 0];
    for (const [no, rush] of rushes.entries())
      await admin.publish("Ask", { no: `C${no}`, rush, handler: `p${no}` });
    const seen = [];
    for (let after = null, more = true; more;) {
      const { nodes, pageInfo } =
        await admin.get(`{ reviews(first: 2, after: ${JSON.stringify(after)}) {
        nodes { task { assignee } } pageInfo { endCursor hasNextPage } } }`);
      seen.push(...nodes.map(({ task }) => task.assignee));
      [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
    }
    expect(seen.join(" ")).to.equal("p4 p1 p5 p0 p3 p7 p6 p2");
  });

  it("shows a task as overdue until its `due` moves ahead", async () => {
    const state = async (by) => {
      await admin.publish("Ask", { no: "C", by });
      const [task] = (await admin.get("{ tasks { nodes { overdue dueAt } } }")).nodes;
      const { totalCount } = await admin.get("{ tasks(overdue: true) { totalCount } }");
      return [task.overdue, task.dueAt === by, totalCount, await admin.get("{ overdueTaskCount }")];
    };
    expect(await state(null)).to.eql([false, false, 0, 0]);
    expect(await state("2020-01-01T00:00:00.000Z")).to.eql([true, true, 1, 1]);
    expect(await state("2099-01-01T00:00:00.000Z")).to.eql([false, true, 0, 0]);
  });

  it("lists what is paused, and refuses what cannot be", async () => {
    const change = (name, kind, target) =>
      `mutation { ${name}(kind: ${kind}, target: "${target}", reason: "why") { paused } }`;
    const codeOf = async (query) => (await admin.ask(query)).errors[0].extensions.code;
    const all = [
      ["SKILL", "Quote"],
      ["SCHEDULE", "HOURLY"],
    ];
    for (const [kind, target] of all) await admin.get(change("pause", kind, target));
    expect(await admin.get("{ pauses { kind target reason } }")).to.eql(
      all.map(([kind, target]) => ({ kind, target, reason: "why" })),
    );
    expect(await codeOf(change("pause", "SCHEDULE", "HOURLY"))).to.equal("CONFLICT");
    expect(await codeOf(change("pause", "SKILL", "Qoute"))).to.equal("NOT_FOUND");
    expect(await codeOf(change("pause", "SKILL", "Sign"))).to.equal("BAD_USER_INPUT");
    for (const [kind, target] of all) await admin.get(change("unpause", kind, target));
    expect(await admin.get("{ pauses { target } }")).to.eql([]);
    const { nodes } = await admin.get(
      "{ events(filter: { kinds: [PAUSED, UNPAUSED] }) { nodes { data } } }",
    );
    expect(nodes).to.have.length(4);
  });
});
