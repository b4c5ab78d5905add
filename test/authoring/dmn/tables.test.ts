import { existsSync, readFileSync } from "node:fs";
import { expect } from "chai";
import fc from "fast-check";
import { camunda, decision, imported, input, literal, model, table } from "./models.js";

const TCK = new URL("../../../../shared/data/dmn-tck/", import.meta.url);
const one = (...given) => imported(camunda(decision("T", table(...given))));

describe("the models of the DMN TCK, imported", () => {
  if (!existsSync(TCK)) {
    it.skip("needs shared/data/dmn-tck beside the checkout");
    return;
  }
  const read = (path) => readFileSync(new URL(path, TCK), "utf8");
  for (const { model: name, decision: called, cases } of JSON.parse(read("cases.json"))) {
    it(name, () => {
      const { call } = imported(read(`${name}/${name}.dmn`));
      for (const { input: args, expected } of cases) {
        const result = JSON.stringify(call(called, args)).replaceAll("approvedDeclined", "status");
        expect(JSON.parse(result)).to.deep.equal(expected);
      }
    });
  }
});

describe("an imported table", () => {
  it("agrees with its rules read one by one, under every hit policy", () => {
    const CELLS = {
      "-": () => true,
      "< 2": (x) => x < 2,
      "]1..3]": (x) => x > 1 && x <= 3,
      "not(0, >= 3)": (x) => x !== 0 && x < 3,
      "1, 4": (x) => x === 1 || x === 4,
      "!= 2": (x) => x !== 2,
      "> a": (x, a) => x > a,
    };
    const RANKS = [2, 3, 1];
    const byRank = (hits) => hits.toSorted((a, b) => RANKS.indexOf(a) - RANKS.indexOf(b));
    const orNull = (combine) => (hits) => (hits.length > 0 ? combine(hits) : null);
    const POLICIES = {
      UNIQUE: (hits) => (hits.length === 1 ? hits[0] : null),
      ANY: (hits) => (new Set(hits).size === 1 ? hits[0] : null),
      FIRST: (hits) => hits[0] ?? null,
      PRIORITY: (hits) => byRank(hits)[0] ?? null,
      "RULE ORDER": (hits) => hits,
      "OUTPUT ORDER": byRank,
      "COLLECT/COUNT": (hits) => hits.length,
      "COLLECT/SUM": orNull((hits) => hits.reduce((a, b) => a + b)),
      "COLLECT/MIN": orNull((hits) => Math.min(...hits)),
      "COLLECT/MAX": orNull((hits) => Math.max(...hits)),
    };
    const cell = fc.constantFrom(...Object.keys(CELLS));
    const rule = fc.tuple(cell, cell, fc.constantFrom(...RANKS));
    const inputs = [0, 1, 2, 3, 4].flatMap((a) => [0, 1, 2, 3, 4].map((b) => ({ a, b })));
    for (const [policy, combine] of Object.entries(POLICIES)) {
      const agrees = fc.property(fc.array(rule, { minLength: 1, maxLength: 4 }), (rules) => {
        const written = rules.map((it) => it.join("|"));
        const { call, text, said } = one(
          policy,
          ["a:long", "b:long"],
          ["o:long:2,3,1"],
          ...written,
        );
        const hitsFor = ({ a, b }) =>
          rules.filter(([x, y]) => CELLS[x](a, a) && CELLS[y](b, a)).map((it) => it[2]);
        if (text === "") return void expect(said[0]).to.contain(`which ${policy} forbids`);
        for (const args of inputs) expect(call("T", args)).to.deep.equal(combine(hitsFor(args)));
      });
      fc.assert(agrees, { seed: 19, numRuns: 5 * Number(process.env.WAYBILL_TEST_RUNS ?? 1) });
    }
  });

  it("keeps values that are no names as text, in their order of priority", () => {
    const outputs = ['Level:string:"very high","low"', "Fee %:number"];
    const { call } = one("PRIORITY", ["x:double"], outputs, '-|"low"|1', '>5|"very high"|x * 2');
    expect(call("T", { x: 6 })).to.deep.equal({ level: "very high", fee: "12" });
    expect(call("T", { x: 5 })).to.deep.equal({ level: "low", fee: "1" });
  });

  it("gives defaults where no rule matches, and null for an empty output", () => {
    const { call } = one("UNIQUE", ["x:double"], ['a:string::"none"', "b:string"], '1||"b"');
    expect(call("T", { x: 1 })).to.deep.equal({ a: null, b: "b" });
    expect(call("T", { x: 2 })).to.deep.equal({ a: "none", b: null });
  });

  it("takes null where a cell tests for it, and keeps it out of a negated range", () => {
    const { call } = one("COLLECT", ["x"], ["o"], 'null|"null"', 'not(>5)|"small"', '|"any"');
    expect(call("T", {})).to.deep.equal(["null", "any"]);
    expect(call("T", { x: 1 })).to.deep.equal(["small", "any"]);
  });

  it("tests dates, instants and durations, and paths in inputs that are not declared", () => {
    const { call } = one(
      "FIRST",
      ["box.sails:date", "box.gated:date", "free"],
      ["o:boolean"],
      '[date("2030-01-01")..@"2030-01-31"]|< date and time("2030-01-01T07:00:00+07:00")|> duration("PT36H")|true',
    );
    const box = { sails: "2030-01-31", gated: "2029-12-31T23:59:59Z" };
    expect(call("T", { box, free: "P2D" })).to.equal(true);
    expect(call("T", { box, free: "P1DT12H" })).to.equal(null);
    expect(call("T", { box: { ...box, gated: "2030-01-01T00:00:00Z" }, free: "P2D" })).to.equal(
      null,
    );
  });

  it("works out a test that is no constant before the table", () => {
    const rules = [
      'starts with(?, "VN")|> limit|"check"',
      'cellInput = "SG"|-|"fast"',
      '-|-|"pass"',
    ];
    const { call } = one("FIRST", ["port:string", "tonnes:double"], ["o:string"], ...rules);
    expect(call("T", { port: "VNSGN", tonnes: 3, limit: 2 })).to.equal("check");
    expect(call("T", { port: "VNSGN", tonnes: 2, limit: 2 })).to.equal("pass");
    expect(call("T", { port: "SG", tonnes: 2, limit: 2 })).to.equal("fast");
  });

  it("may have an input called date, or one whose type only a test shows", () => {
    const rule = '> date("2030-01-01")|list contains(?, "IMO")|"late"';
    const { call } = one("UNIQUE", ["date:date", "tags"], ["date:string"], rule);
    expect(call("T", { date: "2030-01-02", tags: ["IMO"] })).to.equal("late");
    expect(call("T", { date: "2030-01-02", tags: [] })).to.equal(null);
  });

  it("reads another decision by its output, as Camunda 7 does, or its id, as Camunda 8 does", () => {
    const outputs = ['lane:string:"RED","GREEN"', "days:integer"];
    const { call } = imported(
      camunda(
        decision(
          "risk",
          table("UNIQUE", ["value:double"], outputs, '>9|"RED"|3', '[0..9]|"GREEN"|0'),
        ),
        decision("Fee", table("FIRST", ["lane:string"], ["fee"], '"RED","AMBER"|days*10', "-|0"), [
          "risk",
        ]),
        decision("Late", literal("risk.days + Fee > 30"), ["risk", "Fee"]),
      ),
    );
    expect([10, 1, -1].map((value) => call("Fee", { value }))).to.deep.equal(["30", "0", "0"]);
    expect([10, 1, -1].map((value) => call("Late", { value }))).to.deep.equal([true, false, null]);
  });

  it("takes an input that it requires and never reads", () => {
    const logic = table("UNIQUE", ["Age"], ["o"], "-|1");
    const xml = model(
      input("Age", "number"),
      input("VIP flag", "boolean"),
      decision("T", logic, ["Age", "VIP flag"]),
    );
    expect(imported(xml).call("T", { age: 1, vipFlag: true })).to.equal("1");
  });

  for (const [what, given, remark] of [
    [
      "rules that overlap",
      ["UNIQUE", ["x"], ["o"], ">1|1", ">2|2"],
      '4 error: decision "T", rule 2: rules 1 and 2 both match (x: 3), which UNIQUE forbids',
    ],
    [
      "a rule that is hidden",
      ["FIRST", ["x"], ["o"], ">1|1", ">2|2"],
      '4 warning: decision "T", rule 2: it can never be the first match',
    ],
    [
      "a cell that is not FEEL",
      ["FIRST", ["x"], ["o"], ">1|1", "1 2|2"],
      '4 error: decision "T", rule 2, input "x": "1 2" is not FEEL',
    ],
    [
      "a cell of another type",
      ["FIRST", ["x:string"], ["o"], "1|1"],
      'rule 1, input "x": expected a string, found a number',
    ],
    [
      "a time with no offset",
      ["FIRST", ["x:date"], ["o"], '< date and time("2030-01-01T00:00:00")|1'],
      "has no offset",
    ],
    [
      "outputs of two types",
      ["FIRST", ["x"], ["o"], "1|1", '2|"a"'],
      "rule 2, output: expected a number",
    ],
    ["no order of priority", ["PRIORITY", ["x"], ["o"], "1|1"], "no order of priority"],
    ["a missing entry", ["FIRST", ["x"], ["o"], "1"], "rule 1: it has 0 output entries"],
  ] as [string, unknown[], string][]) {
    it(`names ${what}, with its place`, () => expect(one(...given).said.join()).to.contain(remark));
  }
});
