import { expect } from "chai";
import { diffPrograms } from "../../../src/ir/diff.js";
import { graphOf } from "../../../src/ir/graph.js";
import { linked, problems } from "../inline.js";

const DATA = `case D key k { k: Text, n: Int = 0 }  message Poll for D { k: Text }
  process P for D { begin on Poll { complete } }\n`;
const schedule = (head, body = 'alert "x"') => `${DATA}schedule S ${head} { ${body} }`;
const heads = (text) => problems(text).map((problem) => problem.replace(/» .*/, "»"));
const DAILY = '"0 2 * * *" in "UTC"';

describe("checking a schedule", () => {
  const WRONG_TEXTS = {
    "never-fires": ["0 0 30 2 *", "0 0 31 4,6,9,11 *"],
    "invalid-cron": [
      "",
      "@daily",
      "0 2 * *",
      "0 0 2 * * * 2030",
      "02:00 * * * *",
      "60 2 * * *",
      "0 24 * * *",
      "0 0 0 * *",
      "0 0 * 13 *",
      "0 0 * * 8",
      "*/0 * * * *",
      "0 5-2 * * *",
      "0 2 * * funday",
      "0, 2 * * *",
      "${1} 2 * * *",
    ],
  };
  it("takes its cron text from a `const`, as a role does its budget", () => {
    const text = (cron) => `const AT: Text = "${cron}"  const N: Int = 8
      role Q { budget N calls, N tokens  owner "q" } ${schedule('AT in "UTC"')}`;
    const program = linked(text("0 2 * * *"));
    expect(program.get("schedule", "S").cron).to.equal("0 2 * * *");
    expect(program.get("role", "Q").budget).to.eql({ calls: 8, tokens: 8 });
    expect(heads(text("0 0 30 2 *"))).to.eql(["never-fires «AT»"]);
  });

  for (const [code, texts] of Object.entries(WRONG_TEXTS)) {
    it(`reports ${code} at the text`, () => {
      for (const text of texts) {
        expect(heads(schedule(`"${text}" in "UTC"`))).to.eql([`${code} «"${text}"»`]);
      }
    });
  }

  it("takes rare dates, names, and the last day of a month", () => {
    for (const text of ["0 0 29 2 *", "0 8 * jan-mar MON-FRI", "0 0 L * *", "*/5 * * * * *"]) {
      expect(problems(schedule(`"${text}" in "Europe/Berlin" catch up as tick`))).to.eql([]);
    }
  });

  it("reports an unknown zone, and what needs a case", () => {
    expect(heads(schedule('"0 2 * * *" in "Asia/Hanoi"'))).to.eql(['unknown-zone «"Asia/Hanoi"»']);
    expect(heads(schedule(DAILY, "sleep z = 1h"))).to.eql(["misplaced-statement «sleep»"]);
    expect(problems(schedule(DAILY, 'alert "${case.n}"')).join()).to.match(/^not-available/);
  });

  it("leaves its words free as names", () => {
    expect(problems("type T { schedule: Text, catch: Int }  enum E { schedule catch }")).to.eql([]);
  });

  it("shows in graphs and in differences", () => {
    const { program } = linked(schedule(DAILY, 'if true { publish Poll(k: "a") }'));
    const { nodes } = graphOf(
      program,
      program.definitions.find(({ name }) => name === "S"),
    );
    expect(nodes.map(({ kind }) => kind)).to.eql(["schedule", "if", "publish"]);
    const later = linked(schedule('"0 3 * * *" in "UTC" catch up')).program;
    const [{ parts }] = diffPrograms(program, later);
    expect(parts.map(({ name }) => name)).to.have.members(["cron", "catch up", "statements"]);
  });
});
