import { expect } from "chai";
import { printSchema } from "graphql";
import { coreSchema } from "../../../src/api/schema.js";
import { until } from "../../support/until.js";
import { useApi } from "../support/api.js";
import { BOOK, fieldsOf, PACK, schemaOf, SHIPPER, typed } from "./support.js";

const HIDDEN = /margin|Cost(ing|ed)|supplier|Hazard|ourselves|voyage|Scheduled|Booked|\bTerms/i;
const move = (no) => `mutation { publishCutOffMoved(
  input: { bookingNo: "${no}", cutOff: "2030-01-01T00:00:00Z" }) { duplicate } }`;

describe("the typed schema's access", () => {
  const api = useApi();
  let tenant, admin, shipper;
  const caller = async (rights) => typed(api, await tenant.caller(rights));

  before(async () => {
    tenant = await api.tenant(PACK);
    [admin, shipper] = [typed(api, tenant.admin), await caller(SHIPPER)];
    await admin.get(BOOK, { input: { bookingNo: "OURS", price: 5 } });
    await admin.get(BOOK, { input: { bookingNo: "THEIRS", price: 6, customer: "rival" } });
  });

  const BOOKINGS = ["booking", "bookings", "bookingChanged"];
  const VOYAGES = ["voyage", "voyages", "voyageChanged"];
  const MESSAGES = ["publishBooked", "publishCosted", "publishCutOffMoved", "publishScheduled"];
  for (const [rights, expected] of [
    [{}, []],
    [{ grants: ["work", "deploy"] }, []],
    [{ roles: ["UNDEFINED"] }, []],
    [{ grants: ["read"] }, [...BOOKINGS, ...VOYAGES]],
    [{ grants: ["operate"] }, [...BOOKINGS, ...VOYAGES]],
    [{ grants: ["publish"] }, MESSAGES],
    [{ grants: ["admin"] }, [...BOOKINGS, ...VOYAGES, ...MESSAGES]],
    [{ roles: ["FINANCE"] }, BOOKINGS],
    [SHIPPER, [...BOOKINGS, "publishCutOffMoved"]],
  ]) {
    it(`gives ${JSON.stringify(rights)} only the operations that they may use`, async () => {
      const schema = await schemaOf(await caller(rights));
      const added = ["Query", "Mutation", "Subscription"].flatMap((root) =>
        Object.keys(fieldsOf(schema, root)).filter((it) => !fieldsOf(coreSchema(), root)[it]),
      );
      expect(added).to.have.members(expected);
    });
  }

  it("refuses a caller with no key, and shows another tenant nothing", async () => {
    expect((await typed(api, {}).refusal("{ __typename }")).code).to.equal("UNAUTHENTICATED");
    const twin = typed(api, (await api.tenant(PACK)).admin);
    expect(await twin.get(`{ booking(bookingNo: "OURS") { id } }`)).to.equal(null);
    const undeployed = typed(api, (await api.tenant("")).admin);
    expect((await schemaOf(undeployed)).getType("Booking")).to.equal(undefined);
  });

  it("tells a partner nothing of what is hidden, by introspection or by suggestion", async () => {
    expect(printSchema(await schemaOf(admin))).to.match(HIDDEN);
    expect(printSchema(await schemaOf(shipper))).not.to.match(HIDDEN);
    for (const near of [
      "{ bookings { nodes { margn } } }",
      "{ voyags { totalCount } }",
      "mutation { publishCostd { duplicate } }",
      "query ($it: CostngInput) { cursor }",
    ]) {
      expect((await admin.refusal(near)).message).to.match(HIDDEN);
      expect((await shipper.refusal(near)).message).not.to.match(HIDDEN);
    }
  });

  it("answers over a socket by the caller's own schema, whoever sent the text before", async () => {
    const query = `subscription { bookingChanged(bookingNo: "OURS") { margin } }`;
    const allowed = admin.subscribe(query);
    await until(() => allowed.items.length === 1);
    const refused = shipper.subscribe(query);
    expect((await until(() => refused.error)).message).to.include('Cannot query field "margin"');
  });

  it("keeps a partner to their own cases", async () => {
    expect(await shipper.get("{ bookings { totalCount nodes { bookingNo } } }")).to.deep.equal({
      totalCount: 1,
      nodes: [{ bookingNo: "OURS" }],
    });
    expect(await shipper.get(`{ booking(bookingNo: "THEIRS") { id } }`)).to.equal(null);
    expect(await shipper.refusal(move("THEIRS"))).to.eql(await shipper.refusal(move("NONE")));
    const partyless = await caller({ roles: ["SHIPPER"] });
    expect(await partyless.get("{ bookings { totalCount } }")).to.deep.equal({ totalCount: 0 });
  });

  it("gives null for a fact that none of the caller's roles on that case reads", async () => {
    const both = await caller({ roles: ["SHIPPER", "FINANCE"], party: "acme" });
    expect((await both.get("{ bookings { nodes { bookingNo price margin } } }")).nodes).to.eql([
      { bookingNo: "THEIRS", price: null, margin: "0" },
      { bookingNo: "OURS", price: "5", margin: "0" },
    ]);
  });

  it("streams a partner's own changes, of one case or of all, and none that is hidden", async () => {
    const streams = [`(bookingNo: "ours")`, `(bookingNo: "THEIRS")`, ""].map((key) =>
      shipper.subscribe(`subscription { bookingChanged${key} { bookingNo cutOff } }`),
    );
    const [one, other, all] = streams;
    await until(() => one.items.length === 1);
    await all.ready;
    await admin.publish("Costed", { bookingNo: "OURS", margin: 1 });
    await admin.get(move("THEIRS"));
    await shipper.get(move("OURS"));
    const moved = { bookingNo: "OURS", cutOff: "2030-01-01T00:00:00Z" };
    await until(() => one.items.length > 1 && all.items.length > 0);
    expect([one.items, other.items, all.items]).to.deep.equal([
      [{ ...moved, cutOff: null }, moved],
      [],
      [moved],
    ]);
  });
});
