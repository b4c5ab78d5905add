import { expect } from "chai";
import { lockSearch } from "../../src/store/finding/coverage.js";
import { inTransaction } from "../../src/store/transaction.js";
import { replayServer } from "../support/replay.js";
import { until } from "../support/until.js";
import { useApi } from "./support/api.js";
import { everything } from "./support/loads.js";

const PACK = `
case LOAD key no { no: Code, haulier: Code?, note: Text = "cheap", box: Code = "BOX"  index box = case.box }
message Posted for LOAD { no: Code }
message Given for LOAD { no: Code, haulier: Code }
message Audited for LOAD { no: Code }
message Offered for LOAD { no: Code, text: Text }
message Seen for LOAD by box { box: Code, text: Text }
role HAULIER { owner "fleet", scope LOAD.haulier, reads note, publishes Offered, Seen }
role DESK { owner "desk" }
${["QUOTE HAULIER Offered", "WATCH HAULIER Seen", "AUDIT DESK Offered"]
  .map((words) => words.split(" "))
  .map(
    ([name, role, message]) => `
workflow ${name}() for LOAD owner ${role} on failure hold {
  outcome DONE(text: Text)
  wait got = ${message} { after 9d { fail "late" } }
  complete DONE(text: got.text)
}`,
  )
  .join("")}
process CARRY for LOAD on failure hold {
  begin on Posted { set case.haulier = "A" }
  rule give on Given as given {
    cancel QUOTE
    cancel WATCH
    set case.haulier = given.haulier
    set case.note = "fresh"
    start QUOTE()
    start WATCH()
  }
  rule audit on Audited { start AUDIT() }
}`;
const no = "L1";

describe("what a partner left on a case that changes hands", () => {
  const api = useApi();
  let home, a, b;
  const give = (haulier) => home.admin.publish("Given", { no, haulier });

  beforeEach(async () => {
    home = await api.tenant(PACK);
    a = await home.caller({ roles: ["HAULIER"], party: "a" });
    b = await home.caller({ roles: ["HAULIER"], party: "b" });
    await home.admin.publish("Posted", { no });
    await a.publish("Offered", { no, text: "secret offer" });
  });

  it("goes to no step of the new party, and is on offer again when the case comes back", async () => {
    const agent = await home.caller({ roles: ["HAULIER"], parties: ["other", "a"] });
    await agent.publish("Seen", { box: "BOX", text: "secret sighting" });
    await give("B");
    expect((await everything(b)).text).not.to.include("secret");
    expect(await replayServer({ url: api.url, key: home.admin.bearer })).to.eql({ L1: "same" });
    await give("A");
    expect((await everything(a)).text)
      .to.include("secret offer")
      .and.include("secret sighting");
  });

  it("is held back too if an earlier version kept it", async () => {
    await api.database.pool.query(
      `with kept as (update waybill.dispatches set detail = (detail::jsonb - 'keptFor')::json where tenant = $1)
       update waybill.cases set stamp = stamp + 1 where tenant = $1`,
      [home.name],
    );
    await give("B");
    expect((await everything(b)).text).not.to.include("secret");
  });

  it("is not found by the new party's search, while the words lag", async () => {
    const finds = async (caller, word) =>
      (await caller.get(`{ cases(search: "${word}") { totalCount } }`)).totalCount;
    await until(() => finds(a, "cheap"));
    await inTransaction(api.database.pool, async (client) => {
      await lockSearch(client);
      await give("B");
      expect(await finds(b, "cheap")).to.equal(0);
    });
    await until(() => finds(b, "fresh"));
  });

  it("still goes to the tenant's own steps", async () => {
    await give("B");
    await home.admin.publish("Audited", { no });
    const { nodes } = await home.admin.get(`{ tasks(role: "DESK") { nodes { result } } }`);
    expect(nodes).to.eql([{ result: { no, text: "secret offer" } }]);
  });
});
