import { expect } from "chai";
import { until } from "../support/until.js";
import { PUBLISH, useApi } from "./support/api.js";
import { PACK } from "./support/pack.js";

const count = (field) => `{ ${field} { totalCount } }`;
const events = (filter) => `{ events(filter: { ${filter} }) { nodes { kind } } }`;

/** A request with a misspelt name, and the name that was meant. */
const MISTAKES = [
  [count(`cases(type: "BOOKNG")`), "BOOKING"],
  [count(`cases(facts: { custmer: "x" })`), "customer"],
  [`{ case(type: "booking", key: "A1") { id } }`, "BOOKING"],
  [`{ dispatch(type: "BOOKNG", key: "A1", messageId: "m") { id } }`, "BOOKING"],
  [count(`tasks(step: "sing")`), "sign"],
  [count(`tasks(step: "SIGN.sing")`), "SIGN.sign"],
  [count(`tasks(role: "DSEK")`), "DESK"],
  [count(`tasks(caseType: "BOOKNG")`), "BOOKING"],
  [count(`reviews(role: "desk")`), "DESK"],
  [count(`deliveries(channel: "EPR")`), "ERP"],
  [count(`processInstances(process: "SHIPING")`), "SHIPPING"],
  [events(`caseType: "BOOKNG"`), "BOOKING"],
  [events(`process: "SHIPING"`), "SHIPPING"],
  [events(`role: "DSEK"`), "DESK"],
];

const MISTAKES_OF_AN_ADMIN = [
  [`mutation { createKey(subject: "x", roles: ["DESK", "SHIPER"]) { id } }`, "SHIPPER"],
  [`mutation { claimTasks(skills: ["Weigh", "Wiegh@1"]) { taskId } }`, "Weigh"],
  [`mutation { retryTasks(skill: "Stmp", reason: "ink") }`, "Stamp"],
  [`{ posts(channel: "CHATT") { id } }`, "CHAT"],
  [`{ liveCounts(definition: "CHEK") { step } }`, "CHECK"],
  [
    `{ planMigration(input: { process: "SHIPPING", renames: { from: "SIGN.sing", to: "SIGN.sign" } }) { totalCount } }`,
    "SIGN.sign",
  ],
];

describe("a misspelt name", () => {
  const api = useApi();
  let home, desk;
  before(async () => {
    home = await api.tenant();
    desk = await home.caller({ roles: ["DESK"] });
    await home.book("A1");
  });

  for (const mistake of [...MISTAKES, ...MISTAKES_OF_AN_ADMIN]) {
    const [query, meant] = mistake;
    it(`is refused in ${query}`, async () => {
      for (const caller of MISTAKES.includes(mistake) ? [home.admin, desk] : [home.admin]) {
        expect((await caller.refusal(query)).message).to.include(`did you mean \`${meant}\`?`);
      }
    });
  }

  it("is refused in a subscription", async () => {
    for (const field of [
      `events(filter: { caseType: "BOOKNG" }) { kind }`,
      `caseChanged(type: "BOOKNG", key: "A1") { id }`,
    ]) {
      const stream = desk.subscribe(`subscription { ${field} }`);
      expect((await until(() => stream.error)).message).to.include("did you mean `BOOKING`?");
    }
  });

  it("is refused where a member publishes, with their own messages in mind", async () => {
    const shipper = await home.caller({ roles: ["SHIPPER"], party: "acme" });
    const refusal = (message) => shipper.refusal(PUBLISH, { input: { message, payload: {} } });
    expect((await refusal("CutOfMoved")).message).to.include("did you mean `CutOffMoved`?");
    expect((await refusal("MarginSt")).message).not.to.include("MarginSet");
  });

  it("tells a member nothing of the names that are hidden from them", async () => {
    for (const [field, hidden] of [
      [(name) => `cases(type: "${name}")`, "ACCOUNT"],
      [(name) => `tasks(step: "${name}")`, "BILL.paid"],
      [(name) => `tasks(role: "${name}")`, "SHIPPER"],
      [(name) => `processInstances(process: "${name}")`, "NOTING"],
      [(name) => `deliveries(channel: "${name}")`, "CHAT"],
    ]) {
      for (const name of [hidden, `${String(hidden)}x`]) {
        expect(await desk.get(count(field(name)))).to.eql({ totalCount: 0 });
      }
    }
  });

  it("is not one that only an earlier release had, or that is given before the first", async () => {
    const other = await api.tenant("");
    await other.admin.get(`mutation { createKey(subject: "x", roles: "ANYTHING") { id } }`);
    await other.deploy(PACK);
    await other.book("A1");
    await other.deploy(PACK.replace("task stamp =", "task inked ="));
    expect(await other.admin.get(count(`tasks(step: "stamp")`))).to.eql({ totalCount: 1 });
    await other.admin.get(`{ planMigration(input: { process: "SHIPPING",
      renames: { from: "STAMP.stamp", to: "STAMP.inked" } }) { totalCount } }`);
  });

  it("is not a step with its workflow before it, which finds only that workflow's tasks", async () => {
    const other = await api.tenant(PACK.replace("task confirm =", "task sign ="));
    await other.book("A1");
    const found = async (step) =>
      (await other.admin.get(count(`tasks(step: "${step}")`))).totalCount;
    expect([await found("sign"), await found("SIGN.sign"), await found("SIGN.sign.undo")]).to.eql([
      2, 1, 0,
    ]);
    const page = await other.admin.get(
      `{ tasks(step: "CONFIRM.sign") { nodes { workflowInstance { workflow } } } }`,
    );
    expect(page.nodes).to.eql([{ workflowInstance: { workflow: "CONFIRM" } }]);
  });
});
