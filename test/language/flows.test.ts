import { called, flow as workflow, GO, scenario, STOP } from "./play.js";

const LATE = `after 9d { fail "late" }`;
const step = (name) => `task ${name} = Do(name: "${name}") { undo Undo(name: ${name}) }`;
const change = (facts) => `publish Change(id: "J", ${facts})`;
const ping = (fields = "") => `publish Ping(id: "J", ${fields})`;
const logging = (call, clauses = "") =>
  workflow(`call c = ${call} { ${clauses} }  set case.log += "\${c}"  complete DONE`);

describe("a call of a flow", () => {
  const ASK = `flow Ask(ref: Text, time: Duration = 1d) for JOB -> Int {
    wait got = Ping { where it.ref == ref  after time { return -1 } }
    return got.n
  }`;

  scenario(
    "runs the flow's steps under its own name, each time with its own arguments and results",
    ASK +
      workflow(`call a = Ask("a")  call b = Ask(ref: "b", time: 2h)
        set case.log = ["\${a}", "\${b}"]  complete DONE`),
    `${GO}  expect a is RUNNING  expect a.got is WAITING_INPUT
     ${ping(`ref: "a", n: 7`)}  expect a is SUCCEEDED  expect W.b.got is WAITING_INPUT
     advance 2h  expect b.got is CANCELLED  expect case.log == ["7", "-1"]`,
  );

  scenario(
    "nests names, with the keys of the caller and of the flow last",
    `${ASK}
     flow All(refs: [Text]) for JOB -> Int {
       each e = ref in refs key ref join all { call one = Ask(ref)  yield one  ${LATE} }
       return sum(e)
     }
     ${workflow(`each rows = row in ["x", "y"] key row join all {
       call all = All(map(["1", "2"], n => "\${row}\${n}"))  yield "\${all}"  ${LATE} }
       set case.log = rows  complete DONE`)}`,
    `${GO}  ${ping(`ref: "y1", n: 3`)}
     expect W.all.one.got["y"]["y1"] is SUCCEEDED
     expect all.one.got["x"]["x1"] is WAITING_INPUT  expect all.one["y"]["y2"] is RUNNING
     publish Ping(id: "J", ref: "y2", n: 4) for all.one.got["y"]["y2"]
     expect all["y"] is SUCCEEDED  advance 1d  expect case.log == ["-2", "7"]`,
  );

  scenario(
    "keeps the flow's names apart from the caller's",
    `flow F(x: Text, reason: Text, error: Text) -> Text {
       if false { task t = Do(name: "inner") }
       let y = "\${x}!"
       return "\${t ?? "none"} \${y} \${reason} \${error}"
     }
     ${workflow(`let x = "outer"  let y = "mine"  task t = Do(name: "t")
       call c = F(y, "r", "e")  set case.log = [c, x, y, t]  complete DONE`)}`,
    `${GO}  expect case.log == ["none mine! r e", "outer", "mine", "t"]`,
  );

  scenario(
    "gives `true` if its flow has no result, and null if the flow returns that",
    `flow Nothing { return }  flow Maybe() -> Int? { return null }
     ${workflow(`call a = Nothing  call b = Maybe()
       set case.log = ["\${a}", "\${b ?? 5}"]  complete DONE`)}`,
    `${GO}  expect case.log == ["true", "5"]`,
  );

  scenario(
    "has tokens, actors and four eyes of its own",
    `flow Sign() for JOB -> Text {
       set case.items += token(w)
       review first = 1 { ${LATE} }
       review second = first { by other than first  ${LATE} }
       if false { wait w = Ping { ${LATE} } }
       return actor(first) ?? ""
     }
     ${workflow(`call a = Sign()  set case.log += a  call b = Sign()  complete DONE`)}`,
    `${GO}  approve a.first by "an"  refused FORBIDDEN approve a.second by "an"
     approve a.second by "binh"  expect case.log == ["an"]
     expect count(distinct(case.items)) == 2`,
  );

  scenario(
    "is cancelled and undone by its own `after`, which also covers the flow's waits",
    `flow F() for JOB { ${step("a")}  wait w = Ping  return }
     ${logging("F()", `remind 1h { set case.log += "soon" }  after 2h { complete OTHER }`)}`,
    `${GO}  advance 2h  expect c is CANCELLED  expect c.w is CANCELLED
     expect case.log == ["soon"] and ${called("Undo")} == ["a"] and reached(W.OTHER)`,
  );

  scenario(
    "fails with its flow, which is undone, and runs its `on failure`",
    `flow F() { ${step("a")}  fail "no way" }
     ${logging("F()", `on failure { set case.log += error  complete OTHER }`)}`,
    `${GO}  expect c is FAILED  expect c.a.undo is SUCCEEDED  expect case.log == ["no way"]`,
  );

  scenario(
    "leaves a failed task of the flow to its workflow's policy",
    `flow F() -> Text { task t = Bad(name: "t")  return t }  ${logging("F()")}`,
    `${GO}  expect c.t is HELD  finish c.t with "by hand"  expect case.log == ["by hand"]`,
  );

  scenario(
    "passes its undos to its caller, while `compensate` in the flow undoes only the flow",
    `flow F(name: Text) { ${step("x")} compensate  task y = Do(name) { undo Undo(name) }  return }
     ${workflow(`${step("a")}  call c = F("y")  ${step("b")}  sleep z = 1d  complete DONE`)}`,
    `${GO}  expect ${called("Undo")} == ["x"]
     ${STOP}  expect ${called("Undo")} == ["x", "b", "y", "a"]`,
  );
});

describe("`return`", () => {
  const thenStop = (flow) =>
    `${flow} ${workflow(`call c = F()  set case.log += c  sleep z = 1d  complete DONE`)}`;

  scenario(
    "in a branch cancels and undoes the branches that still run, and lets the others stand",
    thenStop(`flow F() -> Text {
      parallel outer join all {
        branch only {
          parallel p join all {
            branch done { ${step("a")} }
            branch slow { ${step("b")}  sleep long = 5h }
            branch quick { ${step("d")}  sleep short = 1h  return "quick" }
          }
        }
        ${LATE}
      }
    }`),
    `${GO}  advance 1h  expect case.log == ["quick"]  expect c.long is CANCELLED
     expect ${called("Undo")} == ["b"]  ${STOP}  expect ${called("Undo")} == ["b", "d", "a"]`,
  );

  scenario(
    "in a reminder ends the call, and cancels the step and the other reminders",
    thenStop(`flow F() for JOB -> Text {
      wait w = Ping { remind 1h { sleep aside = 5h }  remind 2h { return "tired" }  ${LATE} }
      return "pinged"
    }`),
    `${GO}  advance 2h  expect case.log == ["tired"]
     expect c.w is CANCELLED  expect c.aside is CANCELLED`,
  );

  scenario(
    "in an `each` within a `repeat` ends them both",
    thenStop(`flow F() -> Text {
      repeat r up to 3 {
        each e = n in [1, 2] join all { sleep z = 1h * n  return "at \${n}"  ${LATE} }
      } until false
      return "never"
    }`),
    `${GO}  advance 1h  expect case.log == ["at 1"]  expect c.z["1"] is CANCELLED`,
  );

  const keeping = (kept, then) =>
    `flow F() -> Text {
       parallel p join any keep { branch a { }  branch b { sleep kept = 2h  ${kept} }  ${LATE} }
       ${then}
     }`;

  scenario(
    "in a branch that was kept ends the call",
    thenStop(keeping(`return "kept"`, `sleep rest = 5h  return "rest"`)),
    `${GO}  advance 2h  expect case.log == ["kept"]  expect c.rest is CANCELLED`,
  );

  scenario(
    "cancels the branches that the flow kept",
    thenStop(keeping("", `return "now"`)),
    `${GO}  expect c.kept is CANCELLED`,
  );

  scenario(
    "cannot come from a kept branch once the flow has failed",
    keeping(`return "kept"`, `fail "no"`) +
      workflow(`call c = F() { on failure { } }  sleep z = 1d  complete DONE`),
    `${GO}  expect c.kept is CANCELLED  advance 3h  expect z is WAITING_INPUT`,
  );

  scenario(
    "in the timer of a call ends the flow that holds that call",
    thenStop(`flow Inner() { sleep z = 5h  return }
      flow F() -> Text { call inner = Inner() { remind 1h { return "outer" } }  return "inner" }`),
    `${GO}  advance 1h  expect case.log == ["outer"]  expect c.inner is CANCELLED`,
  );
});

describe("an argument of a call", () => {
  const UNTIL = `flow Until(deadline: Instant) -> Text { sleep z = deadline  return "woke" }`;
  const DUE = "case.due ?? now + 1d";
  const lasts = (time, step = "c.z") =>
    `advance ${time} - 1m  expect ${step} is WAITING_INPUT  advance 1m  expect W is COMPLETED`;

  scenario(
    "follows the facts, with `now` as the moment of the call",
    UNTIL + logging(`Until(${DUE})`),
    `${GO}  advance 2h  ${change("due: now + 5d")}  advance 2h  ${change("due: null")}
     ${lasts("20h")}`,
  );

  scenario(
    "is fixed by a `let`",
    UNTIL + workflow(`let fixed = ${DUE}  call c = Until(fixed)  complete DONE`),
    `${GO}  ${change("due: now + 5d")}  ${lasts("1d")}`,
  );

  scenario(
    "is followed through nested calls, even by a flow with no case",
    `${UNTIL}  flow Later(at: Instant) -> Text { call inner = Until(at + 1h)  return inner }
     ${logging(`Later(${DUE})`)}`,
    `${GO}  ${change("due: now + 5d")}  ${lasts("5d + 1h", "c.inner.z")}`,
  );

  const narrowed = (argument) =>
    workflow(`set case.due = now + 1d
      if case.due != null { call c = Until(${argument}) }  complete DONE`);

  scenario(
    "keeps its last value when it becomes null",
    UNTIL + narrowed("case.due"),
    `${GO}  ${change("due: now + 2d")}  ${change("due: null")}  ${lasts("2d")}`,
  );

  scenario(
    "keeps its last value when a part of it becomes null",
    `type Plan { at: Instant }
     flow Until(plans: [Plan]) { sleep first = 1h  sleep z = plans[0]?.at ?? now  return }
     ${narrowed("[{ at: case.due }]")}`,
    `${GO}  ${change("due: null")}  ${lasts("1d")}`,
  );

  scenario(
    "keeps its last value when it cannot be worked out, while the others follow",
    `flow F(a: Int, b: Int) -> Text { sleep z = 1h  return "\${a} \${b}" }
     ${logging("F(7 % (3 - case.n), case.n)")}`,
    `${GO}  ${change("n: 3")}  advance 1h  expect case.log == ["1 3"] and alerts == 0`,
  );

  scenario(
    "becomes null if its parameter is optional",
    `flow F(at: Instant?) for JOB { wait w = Ping { remind at { alert "now" }  ${LATE} }  return }
     ${logging("F(case.due)")}`,
    `${GO}  ${change("due: now + 1h")}  ${change("due: null")}  advance 2h  expect alerts == 0
     ${change("due: now + 1h")}  advance 1h  expect alerts == 1`,
  );

  scenario(
    "is followed by an `until`, a `where` and a list",
    `flow F(n: Int, items: [Text]) for JOB -> [Text] {
       wait u until n > 0 { ${LATE} }
       each e = item in items key item follow join all {
         wait w = Ping { where it.ref == item and it.n == n }  yield item  ${LATE}
       }
       return e
     }
     ${workflow(`call c = F(case.n * 2, case.items)  set case.log = c  complete DONE`)}`,
    `${GO}  ${change(`n: 1, items: ["a"]`)}  expect c.w["a"] is WAITING_INPUT
     ${change(`n: 2, items: ["b"]`)}  expect c.w["a"] is CANCELLED
     ${change(`n: 3, items: ["b"]`)}  ${ping(`ref: "b", n: 4`)}  expect c is RUNNING
     ${ping(`ref: "b", n: 6`)}  expect case.log == ["b"]`,
  );

  scenario(
    "is followed in a reminder and in a kept branch, and by the deadline of that branch",
    `flow F(at: Instant) for JOB {
       parallel p join any keep { branch a { }  branch b { sleep kept = at  sleep on = 9d }  after at + 1h { } }
       wait w = Ping { remind 1h { sleep aside = at }  ${LATE} }
       return
     }
     ${logging(`F(${DUE})`)}`,
    `${GO}  advance 2h  ${change("due: now + 3d")}  advance 2d
     expect c.kept is WAITING_INPUT  expect c.aside is WAITING_INPUT
     advance 1d  expect c.aside is SUCCEEDED  expect c.on is WAITING_INPUT
     advance 1h  expect c.on is CANCELLED`,
  );

  scenario(
    "is never behind a fact that a statement reads beside it, but an undo keeps what it saw",
    `flow F(n: Int) for JOB {
       task t = Do(name: "t") { undo Undo(name: "\${n}") }
       wait w = Change { ${LATE} }
       set case.log += "\${n} \${case.n}"  set case.n += 1  set case.log += "\${n} \${case.n}"
       fail "no"
     }
     ${logging("F(case.n)")}`,
    `${GO}  ${change("n: 4")}
     expect case.log == ["4 4", "5 5", "failed: no"] and ${called("Undo")} == ["0"]`,
  );

  scenario(
    "that has no value as the call opens holds the caller",
    `flow F(n: Int) -> Int { return n }  ${logging("F(7 % case.n)")}`,
    `${GO}  expect W is HELD  ${change("n: 4")}  retry W  expect case.log == ["3"]`,
  );
});
