import { expect } from "chai";
import { diffPrograms } from "../../../src/ir/diff.js";
import { graphOf } from "../../../src/ir/graph.js";
import { compileInline, inWorkflow, linked, problems } from "../inline.js";

const calendar = (clauses, zone = '"UTC"') => `calendar K ${zone} { ${clauses} }\n`;
const HOURS = '"08:00".."17:00"';
const K = calendar(`open mon..fri ${HOURS}`);
const timed = (clause) => K + inWorkflow(`wait w = Go { ${clause} { }  after 9d { } }`);
const heads = (text) => problems(text).map((problem) => problem.replace(/» .*/, "»"));

describe("checking a calendar", () => {
  const WRONG = {
    "": "never-open «K»",
    [`open mon ${HOURS} closed "0001-01-01".."9999-12-31"`]: "never-open «K»",
    [`open mon..fri ${HOURS} open fri..tue "16:00".."18:00"`]: 'hours-overlap «"16:00".."18:00"»',
    [`open mon..fri ${HOURS}, "7:00".."9:00"`]: 'hours-overlap «"7:00".."9:00"»',
    [`open "2030-01-05" ${HOURS} open "2030-01-01".."2030-01-09" "9:00".."9:30"`]:
      'hours-overlap «"9:00".."9:30"»',
    [`open mon, mon ${HOURS}`]: `hours-overlap «${HOURS}»`,
    [`open Monday ${HOURS}`]: "invalid-calendar «Monday»",
    [`open mon "22:00".."06:00"`]: 'invalid-calendar «"22:00".."06:00"»',
    [`open mon "08:00".."24:01"`]: 'invalid-calendar «"24:01"»',
    [`open mon "08:00"`]: 'invalid-calendar «"08:00"»',
    [`open mon..fri`]: "invalid-calendar «open mon..fri»",
    [`open mon ${HOURS} closed "2030-02-30"`]: 'invalid-calendar «"2030-02-30"»',
    [`open mon ${HOURS} closed "2030-02-07".."2030-02-01"`]:
      'invalid-calendar «"2030-02-07".."2030-02-01"»',
    [`open mon ${HOURS} closed sun`]: "invalid-calendar «sun»",
    [`open mon ${HOURS} closed Holiday`]: "unknown-name «Holiday»",
  };
  for (const [clauses, problem] of Object.entries(WRONG)) {
    it(`refuses { ${clauses} }`, () => expect(heads(calendar(clauses))).to.eql([problem]));
  }

  it("refuses an unknown zone, and then works out no constant with it", () => {
    const text = `${calendar(`open mon ${HOURS}`, '"Asia/Hanoi"')}
      type T { b: Bool = isOpen("2030-01-01T00:00:00Z", K) }`;
    expect(heads(text)).to.eql(['unknown-zone «"Asia/Hanoi"»']);
  });

  it("takes its zone from a `const`", () => {
    const text = (zone) => `const Z: Text = "${zone}" ${calendar(`open mon ${HOURS}`, "Z")}`;
    expect(linked(text("Asia/Bangkok")).get("calendar", "K").zone).to.equal("Asia/Bangkok");
    expect(heads(text("Asia/Hanoi"))).to.eql(["unknown-zone «Z»"]);
  });

  it("takes its dates and hours from constants", () => {
    const text = `const TET: Date = "2030-02-04"  const AM: Text = "08:00"  const PM: Text = "17:00"
      ${calendar('open mon, tue AM.."12:00", "13:00"..PM  open TET AM..PM  closed TET.."2030-02-06"')}`;
    const written = calendar(`open mon, tue "08:00".."12:00", "13:00".."17:00"
      open "2030-02-04" ${HOURS}  closed "2030-02-04".."2030-02-06"`);
    expect(linked(text).get("calendar", "K")).to.eql(linked(written).get("calendar", "K"));
    const wrong = `const N: Int = 3 ${calendar(`open mon ${HOURS} closed N`)}`;
    expect(heads(wrong)).to.eql(["invalid-calendar «N»"]);
  });

  it("gives a day the hours of every `open` that names it, with or without commas", () => {
    const { week, dates } = linked(
      calendar(`open sat..mon wed "9:00".."10:00", open mon, "0:00".."9:00" "23:00".."24:00"
        open "2030-01-01".."2030-01-03" "1:00".."2:00"  open "2030-01-03" "2030-01-09" "0:00".."1:00"`),
    ).get("calendar", "K");
    const shown = (hours) =>
      hours.map((span) => span.map((minute) => minute / 60).join("-")).join();
    expect(week.map(shown)).to.eql(["0-9,9-10,23-24", "", "9-10", "", "", "9-10", "9-10"]);
    expect(dates.map(({ from, to, hours }) => `${from} ${to} ${shown(hours)}`)).to.eql([
      "2030-01-01 2030-01-02 1-2",
      "2030-01-03 2030-01-03 0-1,1-2",
      "2030-01-09 2030-01-09 0-1",
    ]);
  });

  it("refuses days as working time, and points to hours and to `addWorkingDays`", () => {
    const days = {
      "2d": "2d",
      "1d4h": "1d4h",
      "(1h + 2d * 3)": "2d",
      '"P2D"': '"P2D"',
      "if flag then 1h else 1d": "1d",
    };
    for (const [time, literal] of Object.entries(days)) {
      expect(heads(timed(`after ${time} of K`))).to.eql([`working-time-in-days «${literal}»`]);
    }
    const [{ hint }] = compileInline(timed("remind 2d of K")).diagnostics;
    expect(hint).to.include("16h of K").and.include("addWorkingDays");
    expect(heads(timed("after 48h + (now + 2d - now) of K"))).to.eql([]);
  });

  it("takes only a duration before `of`, and only a calendar after it", () => {
    expect(heads(timed("after now + 1h of K"))).to.eql(["type-mismatch «now + 1h»"]);
    expect(heads(timed("after 1h of Box"))).to.eql(["wrong-kind «Box»"]);
    expect(heads(`function f() -> Bool = isOpen(now, "K")`)).to.eql(['invalid-argument «"K"»']);
  });

  it("leaves its words and its functions' names to a pack", () => {
    const body = `let of = 1h  let every = 2h  let calendar = isOpen(3)
      sleep closed = of  sleep open = of of K
      wait w = Go { remind every of { }  remind every of K { }  remind every of of K { }  after of { } }`;
    const program = linked(`${K}function isOpen(open: Int) -> Int = open ${inWorkflow(body)}`);
    const { timers } = program.get("workflow", "W").body.find(({ name }) => name === "w");
    const shown = timers.map(({ kind, at }) => `${kind} ${at.value.name} ${at.calendar ?? "-"}`);
    expect(shown).to.eql(["every of -", "remind every K", "every of K", "after of -"]);
  });

  it("shows in graphs and in differences", () => {
    const { program } = linked(timed("remind 40h of K"));
    const graph = (kind) =>
      graphOf(
        program,
        program.definitions.find((it) => it.kind === kind),
      );
    expect(graph("workflow").edges.map(({ label }) => label)).to.include("after 9d");
    expect(graph("calendar").nodes.map(({ label }) => label)).to.eql(["K", "W"]);
    const { program: waits } = linked(K + inWorkflow("sleep z = 40h30m of K"));
    const { nodes } = graphOf(
      waits,
      waits.definitions.find(({ name }) => name === "W"),
    );
    expect(nodes.map(({ detail }) => detail)).to.include("40h 30m of K");
    const later = linked(calendar(`open mon..fri ${HOURS} closed "2030-01-01"`)).program;
    const parts = [{ change: "changed", kind: "clause", name: "closed" }];
    expect(diffPrograms(linked(K).program, later)).to.eql([
      { change: "changed", kind: "calendar", name: "K", parts },
    ]);
  });
});
