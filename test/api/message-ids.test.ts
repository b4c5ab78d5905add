import { expect } from "chai";
import { BreakingPartnerMessageIds1798901841000 as Upgrade } from "../../migrations/1798901841000-breaking-partner-message-ids.js";
import { PUBLISH, startApi } from "./support/api.js";
import { LOADS } from "./support/loads.js";

const no = "L1";
const priced = (caller, id, price) => caller.publish("Priced", { no, price }, { id });

describe("a partner's message ids", () => {
  let api, home, a;
  const haulier = (subject, party) => home.caller({ subject, roles: ["HAULIER"], party });
  before(async () => (api = await startApi()));
  after(() => api.stop());
  beforeEach(async () => {
    home = await api.tenant(LOADS);
    a = await haulier("ann", "a");
    await home.admin.publish("Posted", { no, haulier: "A" }, { id: "posted" });
  });

  it("neither block nor reveal the tenant's or another partner's", async () => {
    const b = await haulier("bob", "b");
    const answers = [await priced(a, "L1-1", "1"), await priced(home.admin, "L1-1", "2")];
    answers.push(await priced(a, "posted", "3"));
    await home.admin.publish("Given", { no, haulier: "B" });
    answers.push(await priced(b, "L1-1", "1"));
    expect(answers.map(({ duplicate }) => duplicate)).to.eql([false, false, false, false]);
  });

  it("are known again from any key of the party, and refuse other content", async () => {
    const first = await priced(a, "L1-1", "1");
    const colleague = await haulier("al", "A");
    expect(await priced(colleague, "L1-1", "1")).to.eql({ ...first, duplicate: true });
    const input = { message: "Priced", id: "L1-1", payload: { no, price: "2" } };
    expect(await colleague.refusal(PUBLISH, { input })).to.include({
      code: "CONFLICT",
      message: 'id: this case already has a message "L1-1", with other content',
    });
  });

  it("are shown to an operator as they were given, with their party", async () => {
    await priced(a, "L1-1", "of A");
    const find = (more = "") =>
      home.admin.get(
        `{ dispatch(type: "LOAD", key: "L1", messageId: "L1-1" ${more}) { messageId party } }`,
      );
    expect(await find()).to.eql({ messageId: "L1-1", party: "A" });
    await priced(home.admin, "L1-1", "of the tenant");
    expect([(await find()).party, (await find(`party: "A"`)).party]).to.eql([null, "A"]);
    const { nodes } = await home.admin.get(
      `{ events(filter: { kinds: MESSAGE_DISPATCHED }) { nodes { data } } }`,
    );
    expect(nodes[1].data).to.include({ messageId: "L1-1", party: "A" });
  });

  it("cannot be written by the tenant", async () => {
    const input = { message: "Priced", id: '\u001f"A"\u001fL1-1', payload: { no, price: "1" } };
    expect((await home.admin.refusal(PUBLISH, { input })).code).to.equal("BAD_USER_INPUT");
  });

  it("stay known after an upgrade from a release that kept them among the tenant's", async () => {
    // That release stored these as it stores the tenant's. `tom` had a token, and so has no key.
    for (const actor of ["ann", "tom"]) {
      const input = { message: "Priced", id: actor, payload: { no, price: "1" } };
      await api.engine.publish(home.name, input, { actor });
    }
    const client = await api.database.pool.connect();
    await client.query(`begin; delete from waybill.events where data ->> 'party' notnull;
      alter table waybill.api_keys add party text; update waybill.api_keys set party = parties[1]`);
    await new Upgrade().up({ query: async (...call) => (await client.query(...call)).rows });
    await client.query("commit").finally(() => client.release());

    const upgraded = await startApi({ databaseUrl: api.databaseUrl });
    try {
      const callers = [await haulier("al", "A"), await haulier("tom", "a"), home.admin];
      const [al, tom, erp] = callers.map(({ bearer }) => upgraded.as(bearer));
      const isRepeat = async (caller, id) => (await priced(caller, id, "1")).duplicate;
      expect([await isRepeat(al, "ann"), await isRepeat(tom, "tom")]).to.eql([true, true]);
      expect([await isRepeat(erp, "ann"), await isRepeat(al, "tom")]).to.eql([false, false]);
    } finally {
      await upgraded.stop();
    }
  });
});
