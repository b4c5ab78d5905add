import { expect } from "chai";
import { accepts, asIs, inWorkflow, problems } from "../compiler/inline.js";
import { begin, program } from "../kernel/instance.js";

const RATE = `table Rate key lane range [from..to) { lane: Code, from: Int, to: Int?, usd: Int }
  function usdOf(n: Int) -> Int = Rate("A", n)?.usd ?? 0\n`;
const OFFICE = `table Off key day { day: Date }
  calendar K "UTC" { open mon..fri "08:00".."16:00"  closed Off }
  function isBusy(at: Instant) -> Bool = isOpen(at, K)\n`;
const LATE = `after 9d { fail "late" }`;

describe("checking a table", () => {
  const WRONG = {
    "table T { a: Int }": "missing-key",
    "table T key b { a: Int }": "unknown-field",
    "table T key a { a: Int? }": "invalid-key",
    "table T range [a..b] { a: Text, b: Int }": "invalid-range",
    "table T range [a..b] { a: Date, b: Int }": "invalid-range",
    "table T key a { a: Int, file: Evidence }": "invalid-column",
    'table T key a sample "../rates.csv" { a: Int }': "invalid-sample",
    'function f() -> Rate? = Rate("A")': "missing-argument",
    'function f() -> Rate? = Rate(lane: "A", from: 1)': "invalid-look-up",
    "type T { n: Int = usdOf(1) }": "table-not-allowed",
    'type T { n: Int  ensure usdOf(n) > 0 else "no" }': "table-not-allowed",
    'type T { at: Instant  ensure isBusy(at) else "no" }': "table-not-allowed",
    'type T { b: Bool = isBusy("2030-01-01T00:00:00Z") }': "table-not-allowed",
    "process P for C { begin on Go { }  rule r when usdOf(case.n) > 0 { complete } }":
      "table-not-allowed",
    [inWorkflow("set case.n = usdOf(1)")]: "role-cannot-look-up",
    [inWorkflow('if isBusy(now) and Off("2030-01-01") != null { }')]: "role-cannot-look-up",
    [`flow F() for C -> Int { return usdOf(1) } ${inWorkflow("call f = F()")}`]:
      "role-cannot-look-up",
    'role Q { owner "q"  evaluates usdOf }': "role-cannot-look-up",
    'calendar L "UTC" { open mon "08:00".."09:00"  closed Rate }': "invalid-calendar",
  };
  for (const [text, code] of Object.entries(WRONG)) {
    it(`gives ${code} for ${text}`, () => {
      const codes = problems(RATE + OFFICE + text).map((it) => it.split(" ")[0]);
      expect(codes).to.include(code);
    });
  }

  accepts(
    (text) => asIs(RATE + OFFICE + text),
    [
      'role Q { owner "q"  evaluates usdOf, isBusy  tables Rate }',
      inWorkflow("if isBusy(now) { sleep z = 1h of K }"),
    ],
  );
});

describe("a table, in the kernel", () => {
  const start = (body) =>
    begin(program(body, { types: RATE + OFFICE }).replace("reads *", "reads *  tables Rate, Off"));
  const load = ({ world }, table, rows) =>
    world.tables.load(world.releases.current.linked, table, rows, 0);
  const reads = (run) =>
    run.subject.events.filter((it) => it.kind === "TABLE_READ").map((it) => it.data);
  const alerts = (run) =>
    run.subject.events.filter((it) => it.kind === "ALERT_RAISED").map((it) => it.data.text);
  const resume = (run) => run.execute({ kind: "resumeProcess", processId: run.processId });

  it("holds until it has been loaded, and then audits each version and row", () => {
    const price = (n) => `set case.seen += "\${usdOf(${n})}"`;
    const run = start(`${price(5)}  wait w = Ping { ${LATE} }  ${price(5)}  ${price(0)}`);
    expect(run.state()).to.equal("HELD");
    expect(alerts(run).join()).to.include("waybill table load Rate FILE");

    load(run, "Rate", [{ lane: "A", from: 1, usd: 10 }]);
    resume(run);
    load(run, "Rate", [
      { lane: "A", from: 1, to: 5, usd: 20 },
      { lane: "A", from: 5, usd: 30 },
    ]);
    run.ping();
    expect(run.facts().seen).to.eql(["10", "30", "0"]);
    expect(reads(run).map(({ version, row }) => [version, row])).to.eql([
      [null, undefined],
      [1, 1],
      [2, 2],
      [2, null],
    ]);
  });

  it("holds a timer whose calendar's table has never been loaded, and takes no rows as loaded", () => {
    const run = start("sleep z = 1h of K");
    expect(run.state()).to.equal("HELD");
    load(run, "Off", []);
    resume(run);
    expect(run.state()).to.equal("RUNNING");
    expect(reads(run).at(-1)).to.eql({ table: "Off", version: 1 });
  });
});
