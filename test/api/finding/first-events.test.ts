import { expect } from "chai";
import { readHistory } from "../../../src/store/feed/read-history.js";
import { lockSearch } from "../../../src/store/finding/coverage.js";
import { inTransaction } from "../../../src/store/transaction.js";
import { until } from "../../support/until.js";
import { useApi } from "../support/api.js";
import { isCaughtUp, PACK } from "./pack.js";

/** A row of `feed_topics` has so many commits. */
const BLOCK = 64;
/** More cases than are read one by one. */
const OWN = 150;
const CHANGES = "{ events(filter: { kinds: FACTS_CHANGED }, first: 500) { nodes { caseKey } } }";

describe("the first page of events of a partner who came late", () => {
  const api = useApi();
  let home, partner;
  const keysOnPage = async () => (await partner.get(CHANGES)).nodes.map((it) => it.caseKey[0]);

  async function fillBlockWithOldCase() {
    for (let n = 0; n < BLOCK; n++) {
      await home.admin.publish("Moved", { no: "OLD", etd: new Date(n * 1000) });
    }
  }

  before(async () => {
    home = await api.tenant(PACK);
    await home.admin.publish("Booked", { no: "OLD", customer: "rival" });
    await fillBlockWithOldCase();
    await home.admin.publish("Booked", { no: "FIRST" });
    const own = Array.from({ length: OWN - 1 }, (_, n) => ({ no: `A${n}` }));
    await Promise.all(own.map((booking) => home.admin.publish("Booked", booking)));
    await fillBlockWithOldCase();
    await until(() => isCaughtUp(api));
    partner = await home.caller({ roles: ["SHIPPER"], party: "acme" });
  });

  it("passes over the commits that tell only of older cases", async () => {
    const { rows } = await readHistory(api.database.pool, {
      tenant: home.name,
      filter: { kinds: ["PROCESS_STARTED"] },
      oldestCase: () => `(select id from waybill.cases where key = '["FIRST"]')`,
      after: { position: 0, offset: 0 },
      through: Number.MAX_SAFE_INTEGER,
      limit: 1,
      scopeFacts: [],
    });
    expect(rows[0].caseKey).to.eql(["FIRST"]);
    const { nodes } = await partner.get("{ events(first: 1) { nodes { caseKey } } }");
    expect(nodes).to.eql([{ caseKey: ["FIRST"] }]);
  });

  it("reads no further than the block that fills it", async () => {
    const failsOnLaterCases = `case when c.key = '["OLD"]' then e.version = 1 else e.n / 0 = 0 end`;
    const { rows, hasMore } = await readHistory(api.database.pool, {
      tenant: home.name,
      filter: { kinds: ["FACTS_CHANGED", "PROCESS_STARTED"] },
      condition: () => failsOnLaterCases,
      after: { position: 0, offset: 0 },
      through: Number.MAX_SAFE_INTEGER,
      limit: 0,
      scopeFacts: [],
    });
    expect([rows, hasMore]).to.eql([[], true]);
  });

  it("has an older case that is handed to them, before and after the sort keys know of it", async () => {
    expect(await keysOnPage()).not.to.include("OLD");
    await inTransaction(api.database.pool, async (client) => {
      await lockSearch(client);
      await home.admin.publish("Transferred", { no: "OLD", customer: "acme" });
      expect(await keysOnPage()).to.include("OLD");
    });
    await until(() => isCaughtUp(api));
    expect(await keysOnPage()).to.include("OLD");
  });
});
