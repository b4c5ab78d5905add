import { expect } from "chai";
import { compile } from "../../src/compiler/compile.js";
import { called, COMMON, errorsIn, flow, GO, scenario } from "./play.js";

const LATE = `after 30d { fail "late" }`;
const day = (n) => `"2030-01-${String(n).padStart(2, "0")}T00:00:00Z"`;
const due = (n) => `publish Change(id: "J", due: ${n === null ? "null" : day(n)})`;
const items = (...list) => `publish Change(id: "J", items: ${JSON.stringify(list)})`;
const DUE = `(case.due ?? ${day(10)})`;

describe("a deadline that reads a fact", () => {
  const waiting = (clauses) => flow(`wait w = Ping { ${clauses} }  complete DONE`);
  const AFTER = waiting(`after ${DUE} { complete OTHER }`);

  scenario(
    "moves with it",
    AFTER,
    `${GO}  ${due(17)}  advance 15d23h  expect w is WAITING_INPUT  advance 1h  expect reached(W.OTHER)`,
  );

  scenario(
    "fires at once when it moves into the past",
    AFTER,
    `${GO}  advance 5d  ${due(3)}  expect reached(W.OTHER)`,
  );

  scenario(
    "counts a duration from the step's start, and takes `now` as that start",
    waiting(
      `remind now + 1d * case.n + 2d { alert "soon" }  after 1d * case.n + 3d { complete OTHER }`,
    ),
    `${GO}  advance 1d  publish Change(id: "J", n: 2)
     advance 2d23h  expect alerts == 0  advance 1h  expect alerts == 1
     advance 23h  expect w is WAITING_INPUT  advance 1h  expect reached(W.OTHER)`,
  );

  scenario(
    "stays where it is if it was read into a `let`",
    flow(`let fixed = ${DUE}  wait w = Ping { after fixed { complete OTHER } }  complete DONE`),
    `${GO}  ${due(17)}  advance 9d  expect reached(W.OTHER)`,
  );

  scenario(
    "keeps its last time when it cannot be worked out, and lets the change through",
    flow(`sleep z = 1m
      if case.due != null { wait w = Ping { after case.due - 1d { complete OTHER } } }  complete DONE`),
    `${GO}  ${due(6)}  advance 1m  ${due(null)}  expect case.due == null  expect W is RUNNING
     advance 3d23h58m  expect w is WAITING_INPUT  advance 1m  expect reached(W.OTHER)`,
  );

  scenario(
    "never sees a value that a rule goes on to replace",
    `${AFTER} process Q for JOB on failure hold {
       begin on Go { }
       rule mend when case.due == ${day(2)} { set case.due = ${day(20)} }
     }`,
    `${GO}  advance 5d  ${due(2)}  advance 13d  expect w is WAITING_INPUT`,
  );

  scenario(
    "moves a sleep",
    flow(`sleep z = ${DUE}  set case.log += text(z)  complete DONE`),
    `${GO}  ${due(12)}  advance 20d  expect case.log == [${day(12)}]`,
  );

  scenario(
    "moves while its step is held, and still ends it",
    flow(`task t = Bad(name: "x") { after ${DUE} { complete OTHER } }  complete DONE`),
    `${GO}  expect t is HELD  ${due(4)}  advance 3d  expect reached(W.OTHER)`,
  );

  scenario(
    "moves for the branches that a join has kept",
    flow(`let extra = 1d
      parallel p join any keep {
        branch quick { }
        branch slow { wait w = Ping }
        after ${DUE} + extra { }
      }
      complete DONE`),
    `${GO}  ${due(17)}  advance 16d23h  expect w is WAITING_INPUT  advance 1h  expect w is CANCELLED`,
  );

  const REMIND = waiting(`remind case.due - 1d { alert "soon" }  ${LATE}`);

  scenario(
    "leaves a reminder unarmed while its instant is null",
    REMIND,
    `${GO}  advance 1d  ${due(5)}  ${due(null)}  advance 9d  expect alerts == 0
     ${due(3)}  expect alerts == 1`,
  );

  scenario(
    "repeats a reminder only at a time that was ahead when it moved there",
    REMIND,
    `${GO}  ${due(3)}  advance 4d  expect alerts == 1
     ${due(4)}  expect alerts == 1
     ${due(9)}  ${due(5)}  advance 1d  expect alerts == 1
     ${due(9)}  advance 2d  expect alerts == 2`,
  );

  scenario(
    "changes the period of `remind every`, counted from the step's start",
    waiting(`remind every 1d * (case.n + 2) { alert "again" }  ${LATE}`),
    `${GO}  advance 5d  expect alerts == 2  publish Change(id: "J", n: 2)
     advance 2d23h  expect alerts == 2  advance 1h  expect alerts == 3`,
  );

  it("must surely have a time, unless it is a `remind`'s", () => {
    const source = flow(`sleep z = case.due + 1h
      wait w = Ping { remind case.due + 1h { }  after case.due - 1d { } }  complete DONE`);
    expect(errorsIn(source).map(({ code, at }) => [code, at])).to.eql([
      ["may-be-null", "case.due + 1h"],
      ["may-be-null", "case.due - 1d"],
    ]);
  });
});

describe("wait … until", () => {
  const until = (condition, rest = "") =>
    flow(`wait u until ${condition} { ${LATE} }  set case.log += text(u)  ${rest}  complete DONE`);

  scenario(
    "ends when its condition comes to hold, with that instant",
    until("case.n > 1"),
    `${GO}  advance 1d  publish Change(id: "J", n: 1)  expect u is WAITING_INPUT
     advance 1d  publish Change(id: "J", n: 2)  expect case.log == [${day(3)}]`,
  );

  scenario(
    "ends at once if it holds already",
    until("case.n == 0"),
    `${GO}  expect reached(W.DONE)`,
  );

  scenario("ends at its `after`", until("case.n == 1"), `${GO}  advance 30d  expect W is FAILED`);

  scenario(
    "does not see a value that a rule replaces at once",
    `${until("case.n == 1")} process Q for JOB on failure hold {
       begin on Go { }
       rule mend when case.n == 1 { set case.n = 5 }
     }`,
    `${GO}  publish Change(id: "J", n: 1)  expect u is WAITING_INPUT`,
  );

  scenario(
    "ends for all who wait, though the first to go on changes the fact",
    flow(`each e = i in range(1, 3) join all {
      wait u until case.n == 1
      set case.n = 0
      ${LATE}
    }  complete DONE`),
    `${GO}  publish Change(id: "J", n: 1)  expect reached(W.DONE)`,
  );

  scenario(
    "holds while its condition cannot be worked out, and goes on when it can",
    until("6 / case.n == 2"),
    `${GO}  expect W is HELD  expect alerts == 1  retry u  expect W is HELD
     publish Change(id: "J", n: 1)  expect W is RUNNING  expect alerts == 0
     publish Change(id: "J", n: 3)  expect reached(W.DONE)`,
  );

  it("may not read `now`, needs an `after`, and is written with `until`", () => {
    const source = `function isLate(at: Instant?) -> Bool = (at ?? now) < now
      ${flow(`wait a until isLate(case.due) { ${LATE} }
        wait b until case.n > 0
        wait c = case.n > 0 { ${LATE} }
        complete DONE`)}`;
    expect(errorsIn(source).map(({ code }) => code)).to.eql([
      "until-reads-now",
      "missing-after",
      "wait-needs-until",
    ]);
  });
});

describe("each … follow", () => {
  const following = (body, head = "") =>
    flow(`set case.items = ["a", "b"]
      each e = item in case.items key item follow join all ${head} { ${body} ${LATE} }
      set case.log = e  sleep z = 1d  complete DONE`);
  const TRIP = `task t = Do(name: item) { undo Undo(name: t) }  wait w = Ping { where it.ref == item }  yield t`;
  const ping = (ref) => `publish Ping(id: "J", ref: "${ref}")`;

  scenario(
    "starts a branch for a key that joins, and yields in the order of the list",
    following(TRIP),
    `${GO}  ${ping("a")}  ${items("c", "a", "b")}  ${ping("b")}  expect e is RUNNING
     ${ping("c")}  expect case.log == ["c", "a", "b"]  expect runs(Do) == 3`,
  );

  scenario(
    "cancels and undoes the branch of a key that leaves, though it had succeeded",
    following(TRIP),
    `${GO}  ${ping("a")}  ${items("b", "c")}  expect ${called("Undo")} == ["a"]
     ${items("c")}  expect w["b"] is CANCELLED  expect ${called("Undo")} == ["a", "b"]
     ${ping("c")}  expect case.log == ["c"]`,
  );

  scenario(
    "ends when the list becomes empty, and then follows no more",
    following(TRIP),
    `${GO}  ${items()}  expect e is SUCCEEDED  ${items("x")}  expect runs(Do) == 2`,
  );

  scenario(
    "starts a key that comes back only after its undo has ended",
    following(TRIP),
    `stub Undo takes 1h  ${GO}  ${items("b")}  ${items("a", "b")}  advance 59m  expect runs(Do) == 2
     advance 1m  expect ${called("Do")} == ["a", "b", "a"]`,
  );

  scenario(
    "keeps to its limit, and never starts a key that left while it waited",
    following(TRIP, "limit 1"),
    `${GO}  ${items("d", "a", "c")}  ${ping("a")}  ${ping("d")}  ${ping("c")}
     expect ${called("Do")} == ["a", "d", "c"]  expect case.log == ["d", "a", "c"]`,
  );

  scenario(
    "sees a key that is added by the very message that ends its last branch",
    flow(`set case.items = ["a"]
      each e = item in case.items key item follow join all { wait c = Change  ${LATE} }  complete DONE`),
    `${GO}  ${items("a", "b")}  expect e is RUNNING  expect c["b"] is WAITING_INPUT`,
  );

  scenario(
    "leaves a branch the item that it started with",
    flow(`set case.items = ["a"]
      each e = item in case.items key lower(item) follow join all { wait w = Ping  yield item  ${LATE} }
      set case.log = e  complete DONE`),
    `${GO}  ${items("A")}  ${ping("")}  expect case.log == ["a"]`,
  );

  scenario(
    "holds on a repeated key, and does not end until the list is mended",
    following(TRIP),
    `${GO}  ${items("a", "b", "c", "c")}  expect W is HELD  ${ping("a")}  ${ping("b")}  expect e is RUNNING
     ${items("a", "b")}  expect W is RUNNING  expect alerts == 0  expect case.log == ["a", "b"]`,
  );

  scenario(
    "undoes what the reminder of a branch did after that branch had ended",
    following(`wait w = Ping {
        where it.ref == item
        remind 1h { task r = Slow(name: item, time: 2h) { undo Undo(name: r) } }
      }  yield item`),
    `${GO}  advance 2h  ${ping("a")}  advance 2h  ${items("b")}  expect ${called("Undo")} == ["a"]`,
  );

  it("needs a key and `join all`", () => {
    const source = flow(`each e = x in case.items follow join any { ${LATE} }  complete DONE`);
    expect(errorsIn(source).map(({ code, at }) => [code, at])).to.eql([
      ["invalid-follow", "follow"],
      ["invalid-follow", "join any"],
    ]);
  });

  it("is suggested where a rule can change the list while a branch waits", () => {
    const warnings = (statements) =>
      compile([{ path: "test.way", text: COMMON + flow(`${statements} complete DONE`) }])
        .diagnostics.map(({ code }) => code)
        .filter((code) => code === "frozen-list");
    const each = (list, body) => `each e = x in ${list} join all { ${body} ${LATE} }`;
    expect(warnings(each("case.items", "wait w = Ping"))).to.have.length(1);
    expect(warnings(each(`filter(case.items, i => i != "")`, "sleep z = 1h"))).to.have.length(1);
    expect(warnings(each("case.items", "task t = Do(name: x)"))).to.eql([]);
    expect(warnings(each("case.items key x follow", "wait w = Ping"))).to.eql([]);
    expect(warnings(`let fixed = case.items  ${each("fixed", "wait w = Ping")}`)).to.eql([]);
  });
});
