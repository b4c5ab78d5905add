import { expect } from "chai";
import { until } from "../../support/until.js";
import { startApi } from "../support/api.js";
import { isCaughtUp } from "./pack.js";

const PACK = `
case BOOKING key no {
  no: Code, customer: Text = "", payer: Text = "", name: Text = "", day: Int?, price: Int = 0
  index day = case.day
}
message Booked for BOOKING { no: Code, customer: Text, day: Int }
role SHIPPER { scope BOOKING.customer, reads name, day, price }
role PAYER { scope BOOKING.payer, reads name, day, price }
process SHIPPING for BOOKING on failure hold {
  begin on Booked as it {
    set case.customer = it.customer
    set case.day = it.day
  }
}
`;

const PAGE = `query ($where: JSON, $search: String, $orderBy: String, $descending: Boolean, $after: String) {
  cases(where: $where, search: $search, orderBy: $orderBy, descending: $descending, first: 9, after: $after) {
    nodes { key } pageInfo { endCursor } totalCount
  }
}`;

/** Oldest first. Only old cases have the word `former`, so the newest do not tell of it. */
const BOOKINGS = Array.from({ length: 3200 }, (_, n) => ({
  no: `B${n}`,
  customer: n % 3 === 0 ? "acme" : "rival",
  payer: n % 4 === 0 ? "acme" : "rival",
  name: `${n % 5 === 0 ? "kim" : "nam"} ${n < 1300 ? "former" : "later"}`,
  day: n % 50 === 0 ? null : Math.floor(n / 10) + (n % 7),
  price: n % 11,
}));

const FILTERS = [
  [{ where: { day: { lt: 120 } } }, (it) => it.day !== null && it.day < 120],
  [{ where: { day: { gt: 5 }, price: { gt: 9 } } }, (it) => it.day > 5 && it.price > 9],
  [{ where: { day: { isNull: true } } }, (it) => it.day === null],
  [{ search: "kim" }, (it) => it.name.includes("kim")],
  [{ search: "former" }, (it) => it.name.includes("former")],
] as const;

describe("finding among more cases than are visited one by one", () => {
  let api, home;

  before(async () => {
    api = await startApi();
    home = await api.tenant(PACK);
    await until(() => isCaughtUp(api));
    // An hour apart, so that they lie in many blocks of ids.
    await api.database.pool.query(
      `insert into waybill.cases (tenant, id, stamp, version, type, key, facts, ledger)
       select $1, 1700000000000000 + n * 3600000000, n, 1, 'BOOKING', '[' || (facts -> 'no')::text || ']', facts,
         '{"release": 1, "instances": {}, "changed": {}}'
       from jsonb_array_elements($2) with ordinality given (facts, n)`,
      [home.name, JSON.stringify(BOOKINGS)],
    );
    await api.database.pool.query("delete from waybill.search_coverage");
    await home.admin.publish("Booked", { no: "NEW", customer: "other", day: 0 });
    await until(() => isCaughtUp(api));
  });
  after(() => api.stop());

  it("gives the pages that a plain filter and sort would give", async () => {
    const all = [...BOOKINGS, { no: "NEW", name: "", day: 0, price: 0 }];
    const partner = await home.caller({ roles: ["SHIPPER", "PAYER"], party: "acme" });
    const callers = [
      [home.admin, all],
      [partner, BOOKINGS.filter((it) => it.customer === "acme" || it.payer === "acme")],
    ];
    for (const [caller, seen] of callers) {
      for (const [filter, passes] of FILTERS) {
        for (const order of [{}, { orderBy: "day" }, { orderBy: "price", descending: true }]) {
          const expected = seen.filter(passes);
          if (order.orderBy !== "day") expected.reverse();
          if (order.orderBy === "day") expected.sort((a, b) => (a.day ?? 1e9) - (b.day ?? 1e9));
          if (order.orderBy === "price") expected.sort((a, b) => b.price - a.price);
          const args = { ...filter, ...order };
          const first = await caller.get(PAGE, args);
          const second = await caller.get(PAGE, { ...args, after: first.pageInfo.endCursor });
          const keys = [...first.nodes, ...second.nodes].map(({ key }) => key[0]);
          expect([keys, first.totalCount], JSON.stringify(args)).to.eql([
            expected.slice(0, 18).map(({ no }) => no),
            expected.length,
          ]);
        }
      }
    }
  });
});
