import { expect } from "chai";
import { findBreakingChanges } from "graphql";
import { coreSchema } from "../../../src/api/schema.js";
import { until } from "../../support/until.js";
import { useApi } from "../support/api.js";
import { BOOK, fieldsOf, PACK, schemaOf, typed } from "./support.js";

describe("the typed schema's values", () => {
  const api = useApi();
  let admin;
  before(async () => (admin = typed(api, (await api.tenant(PACK)).admin)));

  it("adds to the core schema and takes nothing from it", async () => {
    const schema = await schemaOf(admin);
    expect(findBreakingChanges(coreSchema(), schema)).to.deep.equal([]);
    expect(fieldsOf(schema, "Booking")).to.include({
      bookingNo: "String!",
      cutOff: "Instant",
      sails: "Date",
      transit: "Duration!",
      price: "Decimal!",
      dong: "SafeInt!",
      urgent: "Boolean!",
      terms: "Terms!",
      parcels: "[Parcel!]!",
      photos: "[Evidence]!",
      id: "ID!",
      processInstances: "[ProcessInstance!]!",
    });
    expect(fieldsOf(schema, "ParcelInput")).to.deep.equal({
      label: "String!",
      weight: "Decimal",
      inside: "[ParcelInput!]",
    });
  });

  it("describes everything by its /// comment", async () => {
    const schema = await schemaOf(admin);
    const described = [
      schema.getType("Booking"),
      schema.getType("Booking").getFields().cutOff,
      schema.getType("Terms"),
      schema.getType("Terms").getValue("PREPAID"),
      schema.getType("Parcel"),
      schema.getType("ParcelInput").getFields().label,
      schema.getType("ParcelInput").getFields().weight,
      schema.getMutationType().getFields().publishCutOffMoved,
    ];
    expect(described.map(({ description }) => description)).to.deep.equal([
      "One export booking.",
      "The last moment for gate-in.",
      "How it is paid.",
      "Before loading.",
      "A box, which may hold others.",
      "As on its label.",
      'By default "1".',
      "The carrier has changed the cut-off.",
    ]);
  });

  it("carries each type of value in and out, in its canonical form", async () => {
    const exact = { sails: "2030-02-28", dong: 2 ** 53 - 1, urgent: true, terms: "CREDIT" };
    const parcels = [{ label: "a 1", inside: [{ label: "b", weight: 0.25 }] }];
    const price = "12345678901234567890.1234567890";
    await admin.get(BOOK, {
      input: { ...exact, bookingNo: "bk1", transit: "PT36H", price, parcels },
    });
    await admin.get(`mutation { publishCutOffMoved(
      input: { bookingNo: "BK1", cutOff: "2030-01-31T17:00:00+07:00" }) { duplicate } }`);
    const booking = await admin.get(`{ booking(bookingNo: " bk 1") {
      bookingNo cutOff sails transit price dong urgent terms costing { supplier }
      parcels { label weight inside { label weight inside { label } } }
      processInstances { process } } }`);
    expect(booking).to.deep.equal({
      ...exact,
      bookingNo: "BK1",
      cutOff: "2030-01-31T10:00:00Z",
      transit: "P1DT12H",
      price: "12345678901234567890.123456789",
      costing: null,
      parcels: [{ label: "A1", weight: "1", inside: [{ label: "B", weight: "0.25", inside: [] }] }],
      processInstances: [{ process: "SHIPMENT" }],
    });
  });

  it("keeps every digit of a literal", async () => {
    await admin.get(`mutation { publishBooked(input: {
      bookingNo: "LONG", price: 12345678901234567890.125, dong: 50000000000 }) { duplicate } }`);
    expect(await admin.get(`{ booking(bookingNo: "LONG") { price dong } }`)).to.deep.equal({
      price: "12345678901234567890.125",
      dong: 50_000_000_000,
    });
  });

  it("takes evidence by its id and gives it with a link", async () => {
    const headers = { ...admin.headers, "content-type": "image/png" };
    const stored = await fetch(`${api.url}/evidence`, { method: "POST", headers, body: "seal" });
    const { id, sha256 } = await stored.json();
    await admin.get(BOOK, { input: { bookingNo: "PHOTO", photos: [id] } });
    const { photos } = await admin.get(`{ booking(bookingNo: "PHOTO") { photos { sha256 url } } }`);
    expect(photos[0].sha256).to.equal(sha256);
    expect(await (await fetch(photos[0].url)).text()).to.equal("seal");
  });

  it("refuses a bad value with the path of its field", async () => {
    const faults = [
      [{ sails: "2030-02-30" }, ["sails"]],
      [{ dong: 1.5 }, ["dong"]],
      [{ price: null }, ["price"]],
      [{ parcels: [{ label: "a", weight: "1,5" }] }, ["parcels", 0, "weight"]],
      [{ parcels: [{ label: "a", weight: 0 }] }, ["parcels", 0]],
    ];
    for (const [fault, path] of faults) {
      const refusal = await admin.refusal(BOOK, {
        input: Object.assign({ bookingNo: "BAD" }, fault),
      });
      expect(refusal).to.deep.include({ code: "BAD_USER_INPUT", path });
    }
    expect(await admin.get(`{ booking(bookingNo: "BAD") { id } }`)).to.equal(null);
  });

  it("names the limit for a record that is nested too deep", async () => {
    for (const depth of [100, 20_000]) {
      const parcel = `${'{"label":"a","inside":['.repeat(depth)}${"]}".repeat(depth)}`;
      const body = `{"query":"${BOOK}","variables":{"input":{"bookingNo":"D","parcels":[${parcel}]}}}`;
      const request = { method: "POST", headers: admin.headers, body };
      const { errors } = await (await fetch(`${api.url}/graphql/typed`, request)).json();
      expect(errors[0].extensions.code).to.equal("LIMIT_EXCEEDED");
    }
  });

  it("finds a case by a key of several typed fields, and pages through a type", async () => {
    for (const number of [1, 2, 3]) {
      await admin.get(`mutation { publishScheduled(
        input: { carrier: "one", number: ${number}, port: "P${number}" }) { duplicate } }`);
    }
    const found = await admin.get(`{ voyage(carrier: "One", number: 2) { port key } }`);
    expect(found).to.deep.equal({ port: "P2", key: ["ONE", "2"] });
    const PAGE = `query ($after: String) { voyages(first: 2, after: $after) {
      totalCount edges { node { number } } pageInfo { endCursor } } }`;
    const first = await admin.get(PAGE);
    const second = await admin.get(PAGE, { after: first.pageInfo.endCursor });
    expect([...first.edges, ...second.edges].map(({ node }) => node.number)).to.eql([3, 2, 1]);
    expect(first.totalCount).to.equal(3);
  });

  it("takes variables that are declared with the familiar scalars, on both transports", async () => {
    const book = `mutation ($no: String!, $dong: Int!, $price: String, $sails: String) {
      publishBooked(input: { bookingNo: $no, dong: $dong, price: $price, sails: $sails }) { duplicate } }`;
    await admin.get(book, { no: "VAR", dong: 5, price: "1.50", sails: "2030-02-28" });
    const move = `mutation ($at: DateTime!) {
      publishCutOffMoved(input: { bookingNo: "VAR", cutOff: $at }) { duplicate } }`;
    await admin.get(move, { at: "2030-01-31T10:00:00Z" });
    expect(await admin.get(`{ booking(bookingNo: "VAR") { dong price sails cutOff } }`)).to.eql({
      dong: 5,
      price: "1.5",
      sails: "2030-02-28",
      cutOff: "2030-01-31T10:00:00Z",
    });
    const asked = admin.subscribe(
      `query ($n: Int!) { ...Voyage } fragment Voyage on Query { voyage(carrier: "X", number: $n) { id } }`,
      { n: 1 },
    );
    await until(() => asked.items.length > 0 || asked.error);
    expect([asked.items, asked.error]).to.eql([[null], undefined]);
    const wrong = `query ($n: String!) { voyage(carrier: "X", number: $n) { id } }`;
    expect((await admin.refusal(wrong, { n: "1" })).code).to.equal("BAD_USER_INPUT");
  });

  it("reads a bare word in a JSON literal as text, and leaves out a variable not given", async () => {
    const { dispatch } = await admin.get(`mutation { publish(input: {
      message: "Booked", payload: { bookingNo: WORD, terms: CREDIT } }) { dispatch { payload } } }`);
    expect(dispatch.payload).to.include({ bookingNo: "WORD", terms: "CREDIT" });
    const count = `query ($terms: JSON) { cases(facts: { bookingNo: WORD, terms: $terms }) { totalCount } }`;
    expect(await admin.get(count)).to.eql({ totalCount: 1 });
    expect(await admin.get(count, { terms: "PREPAID" })).to.eql({ totalCount: 0 });
  });

  it("publishes a message with an id once", async () => {
    const send = (id, price) => `mutation { publishBooked(
      id: "${id}", input: { bookingNo: "ONCE", price: ${price} }) { duplicate } }`;
    expect(await admin.get(send("m1", 1))).to.deep.equal({ duplicate: false });
    expect(await admin.get(send("m1", 1))).to.deep.equal({ duplicate: true });
    expect((await admin.refusal(send("m1", 2))).code).to.equal("CONFLICT");
    expect((await admin.refusal(send(" ", 1))).code).to.equal("BAD_USER_INPUT");
  });
});
