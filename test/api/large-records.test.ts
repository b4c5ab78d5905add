import { expect } from "chai";
import { verifyDatabase } from "../../src/store/verify.js";
import { replayServer } from "../support/replay.js";
import { until } from "../support/until.js";
import { isCaughtUp, keysOf } from "./finding/pack.js";
import { startApi } from "./support/api.js";

const pack = (more = "") => `
type Line { no: Code, text: Text, kilos: Int = 1 ${more}
  ensure kilos > 0 else "a line weighs something" }
type Sheet { title: Text = "untitled", lines: [Line] }
type Folder { cover: Sheet, sheets: [Sheet] }
case BILL key id {
  id: Code, party: Text = "acme", folder: Folder?, secret: Sheet?
  index line = map(case.folder?.cover.lines ?? [], l => "x\${l.no}")
  index sheet = map(case.folder?.sheets ?? [], s => "\${s.title}x\${count(s.lines)}")
}
message File for BILL { id: Code, folder: Folder, secret: Sheet }
message Add for BILL { id: Code, title: Text, line: Line }
message Weigh for BILL by line { line: Text, kilos: Int }
role SHIPPER { scope BILL.party, reads folder }
function added(s: Sheet, title: Text, line: Line) -> Sheet =
  if s.title == title then { ...s, lines: s.lines + [line] } else s
process BILLING for BILL on failure hold {
  begin on File as m { set case.folder = m.folder  set case.secret = m.secret }
  rule add on Add as m {
    let folder = case.folder
    if folder != null {
      set case.folder = {
        cover: added(folder.cover, m.title, m.line),
        sheets: map(folder.sheets, s => added(s, m.title, m.line))
      }
    }
    let secret = case.secret
    if secret != null { set case.secret = { ...secret, title: "about \${m.line.no}" } }
  }
  rule weigh on Weigh as m {
    let folder = case.folder
    if folder != null {
      let lines = map(folder.cover.lines, l => if "x\${l.no}" == m.line then { ...l, kilos: m.kilos } else l)
      set case.folder = { ...folder, cover: { ...folder.cover, lines: lines } }
    }
  }
}`;

const lineOf = (n, word = "cargo") => ({ no: `L${n}`, text: `${word}${n} of weight`, kilos: 1 });
const sheetOf = (title, from, word?) => ({
  title,
  lines: Array.from({ length: 150 }, (_, index) => lineOf(from + index, word)),
});

const CASE = `{ case(type: "BILL", key: ["A"]) { version facts } }`;
const CHANGES = `{ events(filter: { kinds: [FACTS_CHANGED] }) { nodes { data } } }`;

describe("lists in a large record", () => {
  let api, other, home, admin, shipper, folder;
  const sql = async (text) => (await api.database.pool.query(text, [home.name])).rows;
  const facts = async () => (await admin.get(CASE)).facts;
  const search = async (caller, text) => {
    await until(() => isCaughtUp(api));
    return keysOf(caller, { search: text });
  };
  const add = (title, n, caller = admin) => {
    [folder.cover, ...folder.sheets].find((it) => it.title === title).lines.push(lineOf(n));
    return caller.publish("Add", { id: "A", title, line: lineOf(n) });
  };

  before(async () => {
    api = await startApi();
    other = await startApi({ databaseUrl: api.databaseUrl });
  });
  after(() => Promise.all([api.stop(), other.stop()]));
  beforeEach(async () => {
    home = await api.tenant(pack());
    ({ admin } = home);
    shipper = await home.caller({ roles: ["SHIPPER"], party: "acme" });
    folder = {
      cover: sheetOf("front", 1000),
      sheets: [sheetOf("one", 2000), sheetOf("two", 3000)],
    };
    await admin.publish("File", { id: "A", folder, secret: sheetOf("costs", 4000, "margin") });
    await add("one", 5000);
  });
  afterEach(async () => expect(await verifyDatabase(api.database)).to.eql([]));

  it("are written by their changes, and shown whole to those who read them", async () => {
    const callers = [admin, other.as(admin.bearer)];
    const versions = [];
    for (let n = 1; n <= 6; n++) {
      await add(n % 3 === 0 ? "front" : "one", 5000 + n, callers[n % 2]);
      versions.push({ facts: { folder: structuredClone(folder) } });
    }
    expect((await shipper.get(CASE)).facts).to.eql({ id: "A", folder });
    const [view] = await sql("select facts from waybill_reports.cases where tenant = $1");
    expect(view.facts).to.eql(await facts());
    expect((await shipper.get(CHANGES)).nodes.slice(2).map(({ data }) => data)).to.eql(versions);
    const last = (await admin.get(CHANGES)).nodes.at(-1).data;
    expect(last).to.eql({ facts: { folder, secret: view.facts.secret }, rule: "add" });
    const events = await sql(`select version, length(data::text) from waybill.events
      where tenant = $1 and kind = 'FACTS_CHANGED' order by version offset 2`);
    expect(events.map(({ length }) => length < 600)).to.eql(versions.map(() => true));
    const [parts] = await sql(`select sum(bytes)::integer as bytes from waybill.fact_parts
      where tenant = $1 and version = ${events.at(-1).version}`);
    expect(parts.bytes).to.be.within(100, 3000);
    expect(await replayServer({ url: api.url, key: admin.bearer })).to.eql({ A: "same" });
  });

  it("are filtered and searched, also by what their indexes give", async () => {
    const found = (within) => keysOf(admin, { where: { folder: within } });
    const having = (no) => ({ lines: { some: { no: { eq: no } } } });
    expect(await found({ cover: having("L1149") })).to.eql(["A"]);
    expect(await found({ sheets: { some: { title: { eq: "one" }, ...having("L5000") } } })).to.eql([
      "A",
    ]);
    expect(await found({ sheets: { some: { title: { eq: "two" }, ...having("L5000") } } })).to.eql(
      [],
    );
    const equal = `query ($facts: JSON) { cases(facts: $facts) { totalCount } }`;
    expect((await admin.get(equal, { facts: { folder } })).totalCount).to.equal(1);

    await add("front", 5001);
    expect(await search(shipper, "front cargo1000 cargo5000 xl1149 xl5001 onex151 twox150")).to.eql(
      ["A"],
    );
    expect(await search(admin, "margin4149")).to.eql(["A"]);
    for (const word of ["margin4149", "untitled", "onex150", "onex0", "xl2000"]) {
      expect(await search(shipper, word), word).to.eql([]);
    }
  });

  it("route by an index, and have each new item checked under its place", async () => {
    await add("front", 5001);
    await admin.publish("Weigh", { line: "xL5001", kilos: 0 });
    const [alert] = await sql("select text from waybill.alerts where tenant = $1");
    expect(alert.text).to.match(/cover\.lines\[150\].*a line weighs something/);
  });

  it("keep the fields of a later release where an earlier one changes them", async () => {
    await home.deploy(pack(', seal: Text = "none"'));
    const sheets = [folder.cover, ...folder.sheets];
    for (const line of sheets.flatMap(({ lines }) => lines)) line.seal = line.no;
    await admin.get(
      `mutation ($facts: JSON!, $version: Int!) {
        correctFacts(type: "BILL", key: "A", facts: $facts, expectedVersion: $version, reason: "so") { id }
      }`,
      { facts: { folder }, version: (await admin.get(CASE)).version },
    );
    for (const [n, title] of ["two", "front", "two"].entries()) await add(title, 6000 + n);
    await admin.publish("Weigh", { line: "xL6001", kilos: 5 });
    folder.cover.lines.at(-1).kilos = 5;
    for (const line of sheets.flatMap(({ lines }) => lines)) line.seal ??= "none";
    expect((await facts()).folder).to.eql(folder);
  });

  it("lose an erased text everywhere, even one that is the name of a field", async () => {
    await add("one", 5001);
    await admin.get(`mutation {
      erase(type: "BILL", key: "A", texts: ["cargo5001", "sheets"], reason: "asked") { recordsChanged }
    }`);
    for (const table of ["cases", "fact_parts", "events", "case_words", "part_words"]) {
      const text = `select from waybill.${table} r where tenant = $1 and r::text ~ 'cargo5001'`;
      expect(await sql(text), table).to.eql([]);
    }
    await add("one", 5002);
    const erased = (await facts()).folder;
    expect(erased.sheets[0].lines).to.have.length(153);
    expect((await shipper.get(CHANGES)).nodes.at(-1).data).to.eql({ facts: { folder: erased } });
  });
});
