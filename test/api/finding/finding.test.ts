import { randomBytes } from "node:crypto";
import { expect } from "chai";
import fc from "fast-check";
import { lockSearch } from "../../../src/store/finding/coverage.js";
import { refreshSearchData } from "../../../src/store/finding/write-search-data.js";
import { verifyDatabase } from "../../../src/store/verify.js";
import { inTransaction } from "../../../src/store/transaction.js";
import { comparisonOf } from "../../../src/values/compare.js";
import { until } from "../../support/until.js";
import { startApi } from "../support/api.js";
import { typed } from "../typed/support.js";
import { FIND, isCaughtUp, keysOf, PACK } from "./pack.js";

const JANUARY = "2030-01-20T00:00:00Z";
const MARCH = "2030-03-01T00:00:00Z";
const EARLY = { etd: { lt: "2030-02-01T07:00:00+07:00" } };

describe("finding cases", () => {
  let api, home, admin, shipper;
  const settle = () => until(() => isCaughtUp(api));
  const sorted = async (caller, args) =>
    (await keysOf(caller, args)).sort((a, b) => (a < b ? -1 : 1));

  before(async () => {
    api = await startApi({ limits: { findSeconds: 2 } });
    home = await api.tenant(PACK);
    admin = home.admin;
    shipper = await home.caller({ roles: ["SHIPPER"], party: "acme" });
    const boxes = [{ number: "CSQU3054383", seals: ["S1"] }];
    for (const booking of [
      { no: "B1", consignee: "An Phát", etd: JANUARY, price: "9", boxes, margin: "hidden" },
      { no: "B2", consignee: "Đà Nẵng Steel", etd: MARCH, price: "10", route: { port: "Łódź" } },
      { no: "B3", consignee: "acme", customer: "rival", price: "100", margin: "shown" },
      { no: "B4", consignee: "An Phú", customer: "rival", etd: JANUARY },
    ]) {
      await admin.publish("Booked", booking);
    }
    await admin.publish("Closed", { no: "B4" });
    await settle();
  });
  after(() => api.stop());

  it("filters by facts, by items of lists and by fields of records", async () => {
    const found = (where) => sorted(admin, { where });
    expect(await found(EARLY)).to.eql(["B1", "B4"]);
    expect(await found({ not: EARLY })).to.eql(["B2", "B3"]);
    expect(await found({ price: { gt: 9, lte: "10.0" } })).to.eql(["B2"]);
    expect(await found({ etd: { eq: null } })).to.eql(["B3"]);
    expect(await found({ boxes: { some: { number: { eq: "csqu 3054383" } } } })).to.eql(["B1"]);
    expect(await found({ boxes: { some: { seals: { some: { gte: "s1" } } } } })).to.eql(["B1"]);
    expect(await found({ route: { days: { eq: 3 } } })).to.eql(["B2"]);
    expect(await found({ or: [{ no: { in: ["b3"] } }, { route: { isNull: false } }] })).to.eql([
      "B2",
      "B3",
    ]);
    expect(await sorted(admin, { where: EARLY, states: ["RUNNING"] })).to.eql(["B1"]);
    expect(await keysOf(admin, { orderBy: "route.port" })).to.eql(["B2", "B1", "B3", "B4"]);
  });

  it("searches the beginnings of words, whatever the case and the accents", async () => {
    const expected = {
      "an phat": ["B1"],
      "AN PH": ["B1", "B4"],
      "da nang": ["B2"],
      ["nẵng".normalize("NFD")]: ["B2"],
      lodz: ["B2"],
      b3: ["B3"],
      "csqu 305438-3": ["B1"],
      b1xhid: ["B1"],
      hat: [],
      "' & | :* \\": [],
      " ": ["B1", "B2", "B3", "B4"],
    };
    for (const [search, keys] of Object.entries(expected)) {
      expect(await sorted(admin, { search, first: 1 }), search).to.eql(keys);
    }
  });

  it("answers for a fact that the caller may not read as for one that does not exist", async () => {
    for (const ask of [
      (fact) => ({ where: { [fact]: { eq: "x" } } }),
      (orderBy) => ({ orderBy }),
    ]) {
      const refusal = async (fact) =>
        JSON.stringify(await shipper.refusal(FIND, ask(fact))).replaceAll(fact, "");
      expect(await refusal("margin")).to.equal(await refusal("nargim"));
    }
    expect(await sorted(shipper, { search: "an" })).to.eql(["B1"]);
    for (const search of ["hidden", "an hidden", "b1xhid", "lodz"]) {
      expect(await keysOf(shipper, { search }), search).to.eql([]);
    }
  });

  it("uses a fact only on the cases where one of the caller's roles reads it", async () => {
    const both = await home.caller({ roles: ["SHIPPER", "PAYER"], party: "acme" });
    expect(await sorted(both, {})).to.eql(["B1", "B2", "B3"]);
    expect(await sorted(both, { where: { price: { gt: 0 } } })).to.eql(["B3"]);
    expect(await sorted(both, { where: { not: { price: { eq: 9 } } } })).to.eql(["B3"]);
    expect(await sorted(both, { search: "shown" })).to.eql(["B3"]);
    expect(await sorted(both, { search: "hidden" })).to.eql([]);
    expect(await keysOf(both, { orderBy: "price", first: 1 })).to.eql(["B3", "B1", "B2"]);
    const { pageInfo } = await both.get(FIND, { orderBy: "price", first: 2 });
    expect(pageInfo.endCursor).to.match(/\.n$/);
  });

  it("refuses bad input with its path", async () => {
    const faults = [
      [{ where: { edt: { lt: JANUARY } } }, "where.edt", "did you mean `etd`"],
      [{ where: { etd: { before: JANUARY } } }, "where.etd.before", "no operator"],
      [{ where: { etd: JANUARY } }, "where.etd", "such as { eq"],
      [{ where: { or: [{}, { price: { in: [1, "x"] } }] } }, "where.or.1.price.in.1", "a Decimal"],
      [{ where: { boxes: { some: { numbr: {} } } } }, "where.boxes.some.numbr", "`number`"],
      [{ where: { etd: { lt: null } } }, "where.etd.lt", "found null"],
      [{ where: [] }, "where", "found a list"],
      [{ orderBy: "boxes" }, "orderBy", "a list"],
      [{ orderBy: "price", after: "1-1.vYQ" }, "after", "not a cursor"],
    ];
    for (const [args, place, words] of faults) {
      const { code, path, message } = await admin.refusal(FIND, args);
      expect([code, path.join(".")]).to.eql(["BAD_USER_INPUT", place]);
      expect(message).to.include(words);
    }
    const deep = Array.from({ length: 30 }).reduce((not) => ({ not }), {});
    const limits = {
      FILTER_DEPTH: { where: deep },
      FILTER_PARTS: { where: { or: Array(300).fill({}) } },
      FILTER_VALUES: { where: { count: { in: Array(1001).fill(1) } } },
      SEARCH_CHARACTERS: { search: "a ".repeat(200) },
    };
    for (const [limit, args] of Object.entries(limits)) {
      expect((await admin.refusal(FIND, args)).message).to.include(limit);
    }
  });

  it("has typed filters and orders, of the facts that the caller reads", async () => {
    const { nodes } = await typed(api, shipper).get(`{
      bookings(where: { or: [{ etd: { gte: "${MARCH}" } }, { boxes: { some: { kilos: { eq: 1 } } } }] },
        orderBy: etd, descending: true) { nodes { no } } }`);
    expect(nodes).to.eql([{ no: "B2" }, { no: "B1" }]);
    for (const args of ["where: { price: { eq: 9 } }", "orderBy: price"]) {
      const { code } = await typed(api, shipper).refusal(`{ bookings(${args}) { totalCount } }`);
      expect(code).to.equal("BAD_USER_INPUT");
    }
  });

  it("follows the cases that match, and tells once of one that stops", async () => {
    const { admin } = await api.tenant(PACK);
    await admin.publish("Booked", { no: "OLD", etd: JANUARY });
    const stream = typed(api, admin).subscribe(
      `subscription { bookingChanged(where: { etd: { lt: "${MARCH}" } }) { no etd } }`,
    );
    await stream.ready;
    await admin.publish("Booked", { no: "LATE", etd: MARCH });
    await admin.publish("Booked", { no: "NEW", etd: JANUARY });
    await until(() => stream.items.length === 1);
    await admin.publish("Moved", { no: "OLD", etd: MARCH });
    await until(() => stream.items.length === 2);
    await admin.publish("Moved", { no: "OLD", etd: null });
    await admin.publish("Moved", { no: "LATE", etd: JANUARY });
    await until(() => stream.items.length === 3);
    expect(stream.items).to.eql([
      { no: "NEW", etd: JANUARY },
      { no: "OLD", etd: MARCH },
      { no: "LATE", etd: JANUARY },
    ]);
  });

  it("is never stale in a filter, an order or who may see a case", async () => {
    const other = await api.tenant(PACK);
    const partner = await other.caller({ roles: ["SHIPPER"], party: "acme" });
    await other.admin.publish("Booked", { no: "A", etd: JANUARY, consignee: "Kim" });
    await other.admin.publish("Booked", { no: "B", etd: MARCH });
    await settle();
    await inTransaction(api.database.pool, async (client) => {
      await lockSearch(client);
      await other.admin.publish("Moved", { no: "A", etd: "2031-01-01T00:00:00Z" });
      await other.admin.publish("Booked", { no: "C", etd: JANUARY });
      await other.admin.publish("Transferred", { no: "A", customer: "rival" });
      expect(await keysOf(other.admin, { where: EARLY })).to.eql(["C"]);
      expect(await keysOf(other.admin, { orderBy: "etd", first: 1 })).to.eql(["C", "B", "A"]);
      expect(await keysOf(partner, { search: "kim" })).to.eql([]);
      expect(await keysOf(partner, { orderBy: "etd", first: 1 })).to.eql(["C", "B"]);
      const rival = await other.caller({ roles: ["SHIPPER"], party: "rival" });
      expect(await keysOf(rival, { where: { consignee: { eq: "Kim" } } })).to.eql(["A"]);
    });
  });

  it("covers stored cases after an upgrade, and gives a new fact its default", async () => {
    await api.database.pool.query(
      "truncate waybill.case_words, waybill.case_sort_keys, waybill.search_coverage",
    );
    expect(await keysOf(admin, { orderBy: "price" })).to.eql(["B4", "B1", "B2", "B3"]);
    await home.deploy(
      PACK.replace("margin: Text", `desk: Text = "Export"\n index desk = case.desk\n margin: Text`),
    );
    const where = { desk: { eq: "Export" } };
    expect(await keysOf(admin, { where })).to.have.length(4);
    await settle();
    expect(await keysOf(admin, { where, orderBy: "desk", search: "export" })).to.have.length(4);
  });

  it("forgets a case's old words at once when asked to", async () => {
    const tenant = home.name;
    await inTransaction(api.database.pool, async (client) => {
      const { rows } = await client.query(
        `update waybill.cases set facts = facts || '{"consignee": "[erased]"}'
         where tenant = $1 and key = '["B2"]' returning tenant, type, id`,
        [tenant],
      );
      await refreshSearchData(client, rows[0], (number) => api.engine.releases.get(tenant, number));
    });
    expect(await keysOf(admin, { search: "steel" })).to.eql([]);
    expect(await keysOf(admin, { search: "erased", orderBy: "consignee" })).to.eql(["B2"]);
  });

  it("goes on past values that were stored under another type", async () => {
    const other = await api.tenant(PACK);
    const digits = (bytes) => randomBytes(bytes).join("");
    const odd = [digits(4000), digits(80_000), "P99999999999D", 1e300, true, [[1]], { a: null }];
    for (const [n, value] of odd.entries()) {
      await other.admin.publish("Booked", { no: `ODD${n}` });
      const names = ["price", "transit", "boxes", "route", "consignee", "margin"];
      await api.database.pool.query(
        "update waybill.cases set facts = facts || $3 where tenant = $1 and key = $2",
        [other.name, `["ODD${n}"]`, Object.fromEntries(names.map((name) => [name, value]))],
      );
    }
    await other.deploy(PACK.replace("index etd", "index sails = case.sails\n index etd"));
    await other.admin.publish("Booked", { no: "SOUND", price: "1" });
    await settle();
    expect(await keysOf(other.admin, { search: "odd", orderBy: "price" })).to.have.length(
      odd.length,
    );
    expect(await keysOf(other.admin, { search: "sound" })).to.eql(["SOUND"]);
  });

  it("has its words checked by `db verify`", async () => {
    const move = (by) =>
      api.database.pool.query(
        "update waybill.case_words set case_id = case_id * $2 where tenant = $1",
        [home.name, by],
      );
    const broken = async () =>
      [...new Set((await verifyDatabase(api.database)).map((it) => it.invariant))].filter((it) =>
        /words|search/.test(it),
      );
    await settle();
    expect(await broken()).to.eql([]);
    await move(-1);
    expect(await broken()).to.eql([
      "words and sort keys belong to a case",
      "a search can find each case",
    ]);
    await move(-1);
  });

  it("compares and orders values as the language does, with an index and without", async () => {
    const long = "x".repeat(300);
    const VALUES = {
      etd: ["Instant", null, JANUARY, "2030-01-20T00:00:00.500Z", "2030-01-20T00:00:01Z", MARCH],
      price: ["Decimal", "-10", "-9.5", "0", "9", "10", "1234567890123456789012.5"],
      transit: ["Duration", null, "-P1DT1H", "PT0S", "PT0.5S", "PT23H59M", "P1D", "P40000D"],
      consignee: ["Text", "", "Z", "a", "Đ", long],
      count: ["Int", null, -1, 9, 10],
      sails: ["Date", null, "0999-01-01", "2030-01-01"],
    };
    const { admin } = await api.tenant(PACK);
    const valueOf = (fact) => fc.constantFrom(...VALUES[fact].slice(1));
    const facts = Object.keys(VALUES);
    const booking = fc.record(Object.fromEntries(facts.map((fact) => [fact, valueOf(fact)])));
    const bookings = fc
      .sample(booking, { seed: 1, numRuns: 24 })
      .map((it, at) => ({ ...it, no: `R${at}` }));
    for (const it of bookings) await admin.publish("Booked", it);
    await settle();

    const compare = (fact, one, other) => comparisonOf(VALUES[fact][0])(one, other);
    const SIGNS = { eq: [0], ne: [-1, 1], lt: [-1], lte: [-1, 0], gt: [1], gte: [0, 1] };
    const test = fc.constantFrom(...facts).chain((fact) =>
      fc.tuple(
        fc.constant(fact),
        fc.constantFrom(...Object.keys(SIGNS)),
        valueOf(fact).filter((it) => it !== null),
      ),
    );
    const query = [
      fc.array(test, { maxLength: 2 }),
      fc.option(fc.constantFrom(...facts)),
      fc.boolean(),
    ];
    const property = fc.asyncProperty(...query, async (tests, orderBy, descending) => {
      const passes = (it) =>
        tests.every(([fact, sign, value]) =>
          it[fact] === null
            ? sign === "ne"
            : SIGNS[sign].includes(Math.sign(compare(fact, it[fact], value))),
        );
      const expected = bookings.filter(passes);
      if (!orderBy || descending) expected.reverse();
      if (orderBy) {
        expected.sort(({ [orderBy]: one }, { [orderBy]: other }) =>
          one === null || other === null
            ? Number(one === null) - Number(other === null)
            : compare(orderBy, one, other) * (descending ? -1 : 1),
        );
      }
      const where = { and: tests.map(([fact, sign, value]) => ({ [fact]: { [sign]: value } })) };
      const keys = await keysOf(admin, { where, orderBy, descending, first: 7 });
      expect(keys).to.eql(expected.map(({ no }) => no));
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});
