import { expect } from "chai";
import { verifyDatabase } from "../../src/store/verify.js";
import { replayServer } from "../support/replay.js";
import { until } from "../support/until.js";
import { isCaughtUp, keysOf } from "./finding/pack.js";
import { startApi } from "./support/api.js";

const pack = (more = "") => `
type Line { no: Code, text: Text, kilos: Int = 1, file: Evidence? ${more}
  ensure kilos > 0 else "a line weighs something" }
type Sheet { title: Text, body: Text }
case BILL key id {
  id: Code, party: Text = "acme", lines: [Line] = [], secrets: [Line] = [], sheet: Sheet?, n: Int = 0
  index line = map(case.lines, l => l.no)
  index first = "x\${case.lines[0]?.no ?? ""}x\${case.n}"
}
message Add for BILL { id: Code, lines: [Line] = [], secrets: [Line] = [], sheet: Sheet? }
message Weigh for BILL by line { line: Code, kilos: Int }
message Drop for BILL { id: Code, from: Code }
message Doubt for BILL { id: Code, width: Int }
role SHIPPER { scope BILL.party, reads lines }
role DESK { owner "desk", writes n }
workflow CHECK(width: Int) for BILL owner DESK on failure hold {
  outcome DONE
  each all = i in range(1, width) join all { review r = i  set case.n += 1  after 1d { } }
  complete DONE
}
process BILLING for BILL on failure hold {
  begin on Add as m { set case.lines = m.lines  set case.secrets = m.secrets  set case.sheet = m.sheet }
  rule add on Add as m { set case.lines += m.lines }
  rule weigh on Weigh as m {
    set case.lines = map(case.lines, l => if l.no == m.line then { ...l, kilos: m.kilos } else l)
    set case.secrets = map(case.secrets, l => if l.no == m.line then { ...l, kilos: m.kilos } else l)
  }
  rule drop on Drop as m { set case.lines = filter(case.lines, l => l.no < m.from) }
  rule doubt on Doubt as m { start CHECK(width: m.width) }
}`;

const linesOf = (from, to, word = "cargo") =>
  Array.from({ length: to - from }, (_, index) => {
    const n = 1000 + from + index;
    return { no: `L${n}`, text: `${word}${n} of some weight`, kilos: 1, file: null };
  });

const CASE = `{ case(type: "BILL", key: ["A"]) { version facts } }`;
const CHANGES = `{ events(filter: { kinds: [FACTS_CHANGED] }) { nodes { data } } }`;

describe("large facts", () => {
  let api, other, home, admin, shipper;
  const sql = async (text) => (await api.database.pool.query(text, [home.name])).rows;
  const facts = async () => (await admin.get(CASE)).facts;
  const search = async (caller, text) => {
    await until(() => isCaughtUp(api));
    return keysOf(caller, { search: text });
  };
  const weigh = (line, kilos) => admin.publish("Weigh", { line, kilos });
  const sheet = { title: "Terms", body: "small print ".repeat(500) };

  before(async () => {
    api = await startApi();
    other = await startApi({ databaseUrl: api.databaseUrl });
  });
  after(() => Promise.all([api.stop(), other.stop()]));
  beforeEach(async () => {
    home = await api.tenant(pack());
    ({ admin } = home);
    shipper = await home.caller({ roles: ["SHIPPER"], party: "acme" });
    const [lines, secrets] = [linesOf(0, 300), linesOf(0, 300, "margin")];
    await admin.publish("Add", { id: "A", lines, secrets, sheet });
  });
  afterEach(async () => expect(await verifyDatabase(api.database)).to.eql([]));

  it("are kept out of the case's row, and read whole by the API, SQL and each process", async () => {
    const callers = [admin, other.as(admin.bearer)];
    for (let n = 300; n < 340; n++) {
      await callers[n % 2].publish("Add", { id: "A", lines: linesOf(n, n + 1) });
    }
    await callers[0].publish("Drop", { id: "A", from: "L1320" });
    await callers[1].publish("Add", { id: "A", lines: linesOf(400, 401) });
    const lines = [...linesOf(0, 320), ...linesOf(400, 401)];
    const whole = {
      id: "A",
      party: "acme",
      lines,
      secrets: linesOf(0, 300, "margin"),
      sheet,
      n: 0,
    };
    expect(await facts()).to.eql(whole);
    const [view] = await sql("select facts from waybill_reports.cases where tenant = $1");
    expect(view.facts).to.eql(whole);
    expect((await shipper.get(CASE)).facts).to.eql({ id: "A", lines });
    const [row] = await sql("select length(facts::text) from waybill.cases where tenant = $1");
    expect(row.length).to.be.below(200);
  });

  it("are filtered and searched, and only by those who read them", async () => {
    await admin.publish("Add", { id: "B", lines: linesOf(0, 1) });
    const found = async (where) =>
      (await keysOf(admin, { where })).toSorted((a, b) => (a < b ? -1 : 1));
    expect(await found({ lines: { some: { no: { eq: "L1299" } } } })).to.eql(["A"]);
    expect(await found({ lines: { some: { no: { eq: "L1000" } } } })).to.eql(["A", "B"]);
    expect(await found({ not: { lines: { some: { no: { eq: "L1299" } } } } })).to.eql(["B"]);
    expect(await found({ lines: { some: { no: { eq: "L9" } } } })).to.eql([]);
    expect(await found({ sheet: { title: { eq: "Terms" } } })).to.eql(["A"]);
    expect(await found({ sheet: { isNull: true } })).to.eql(["B"]);
    const equal = `query ($facts: JSON) { cases(facts: $facts) { totalCount } }`;
    expect((await admin.get(equal, { facts: { lines: linesOf(0, 300) } })).totalCount).to.equal(1);

    expect(await search(admin, "acme cargo1000 cargo1299 margin1150 print")).to.eql(["A"]);
    expect(await search(admin, "cargo1299 cargo1300")).to.eql([]);
    expect(await search(admin, "xl1000x0 l1299")).to.eql(["A"]);
    expect(await search(shipper, "cargo1000 cargo1299")).to.eql(["A"]);
    expect(await search(shipper, "cargo1000 margin1150")).to.eql([]);
    await admin.publish("Drop", { id: "A", from: "L1200" });
    expect(await search(shipper, "cargo1299")).to.eql([]);
    expect(await search(shipper, "cargo1199")).to.eql(["A"]);
    await admin.publish("Drop", { id: "A", from: "L1002" });
    expect(await search(shipper, "cargo1199")).to.eql([]);
    expect(await search(shipper, "cargo1001")).to.eql(["A"]);
  });

  it("store only an edit in its event, which shows the whole list, and replay alike", async () => {
    const stream = shipper.subscribe(
      "subscription { events(filter: { kinds: [FACTS_CHANGED] }) { data } }",
    );
    await stream.ready;
    const lists = [];
    for (const step of [
      () => weigh("L1005", 2),
      () => weigh("L1100", 3),
      () => admin.publish("Add", { id: "A", lines: linesOf(300, 302) }),
      () => admin.publish("Drop", { id: "A", from: "L1250" }),
      () => weigh("L1005", 4),
    ]) {
      await step();
      lists.push((await facts()).lines);
    }
    const expected = lists.map((lines, index) =>
      index === 2 ? { facts: {}, appended: { lines: linesOf(300, 302) } } : { facts: { lines } },
    );
    const shown = (await shipper.get(CHANGES)).nodes.map(({ data }) => data);
    expect(shown.slice(1)).to.eql(expected);
    await until(() => stream.items.length === 5);
    expect(stream.items.map(({ data }) => data)).to.eql(expected);
    const { secrets } = await facts();
    const last = (await admin.get(CHANGES)).nodes.at(-1).data;
    expect(last).to.eql({ facts: { lines: lists[4], secrets }, rule: "weigh" });
    const stored = await sql(`select length(data::text) from waybill.events
      where tenant = $1 and kind = 'FACTS_CHANGED' order by version offset 2`);
    expect(stored.map(({ length }) => length < 600)).to.eql([true, true, true, true]);
    expect(await replayServer({ url: api.url, key: admin.bearer })).to.eql({ A: "same" });
  });

  it("have each new item checked, under its place in the list", async () => {
    await weigh("L1250", 0);
    const [alert] = await sql("select text from waybill.alerts where tenant = $1");
    expect(alert.text).to.match(/\[250\].*a line weighs something/);
  });

  it("keep the fields of a later release where an earlier one changes an item", async () => {
    await home.deploy(pack(', seal: Text = "none"'));
    const sealed = linesOf(0, 300).map((line) => ({ ...line, seal: line.no }));
    await admin.get(
      `mutation ($facts: JSON!, $version: Int!) {
        correctFacts(type: "BILL", key: "A", facts: $facts, expectedVersion: $version, reason: "so") { id }
      }`,
      { facts: { lines: sealed }, version: (await admin.get(CASE)).version },
    );
    await admin.publish("Add", { id: "A", lines: linesOf(300, 302) });
    await admin.publish("Drop", { id: "A", from: "L1301" });
    await weigh("L1300", 5);
    const added = { ...linesOf(300, 301)[0], kilos: 5, seal: "none" };
    expect((await facts()).lines).to.eql([...sealed, added]);
  });

  it("give a partner the files that they cite", async () => {
    const headers = (caller) => ({ authorization: `Bearer ${caller.bearer}` });
    const stored = await fetch(`${api.url}/evidence`, {
      method: "POST",
      headers: { ...headers(admin), "content-type": "text/plain" },
      body: "a packing list",
    });
    const { id: file } = (await stored.json()) as { id: string };
    const status = async () =>
      (await fetch(`${api.url}/evidence/${file}`, { headers: headers(shipper) })).status;
    expect(await status()).to.equal(404);
    await admin.publish("Add", { id: "A", lines: [{ ...linesOf(300, 301)[0], file }] });
    expect(await status()).to.equal(200);
  });

  it("lose an erased text everywhere, and go on from there", async () => {
    await weigh("L1001", 2);
    await weigh("L1150", 2);
    expect(await search(admin, "cargo1150")).to.eql(["A"]);
    await admin.get(`mutation {
      erase(type: "BILL", key: "A", texts: ["cargo1150"], reason: "asked") { recordsChanged }
    }`);
    for (const table of ["cases", "fact_parts", "events", "case_words", "part_words"]) {
      const text = `select from waybill.${table} r where tenant = $1 and r::text ~ 'cargo1150'`;
      expect(await sql(text), table).to.eql([]);
    }
    await weigh("L1151", 2);
    const { lines } = await facts();
    expect([lines.length, lines[150].text.includes("cargo"), lines[151].kilos]).to.eql([
      300,
      false,
      2,
    ]);
    expect((await shipper.get(CHANGES)).nodes.at(-1).data).to.eql({ facts: { lines } });
    expect(await search(admin, "cargo1151")).to.eql(["A"]);
  });

  it("give many reviews a new version with no event for each, and refuse the old one", async () => {
    const desk = await home.caller({ roles: ["DESK"] });
    await admin.publish("Doubt", { id: "A", width: 14 });
    const open = async () => (await desk.get("{ reviews { nodes { id version } } }")).nodes;
    const APPROVE = `mutation ($id: ID!, $version: Int!) {
      decideReview(input: { id: $id, expectedVersion: $version, decision: APPROVE }) { version }
    }`;
    for (let [first, next] = await open(); first; [first, next] = await open()) {
      expect(await desk.get(APPROVE, first)).to.eql({ version: first.version });
      if (next) expect((await desk.refusal(APPROVE, next)).code).to.equal("CONFLICT");
    }
    expect((await facts()).n).to.equal(14);
    const changed = await sql(
      "select from waybill.events where tenant = $1 and kind = 'REVIEW_CHANGED'",
    );
    expect(changed).to.have.length((10 * 11) / 2);
    expect(await replayServer({ url: api.url, key: admin.bearer })).to.eql({ A: "same" });
  });
});
