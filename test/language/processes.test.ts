import { flow, GO, scenario, STOP } from "./play.js";

const WORKFLOWS = `
  workflow A() for JOB owner OPS on failure fail {
    outcome DONE(n: Int)  outcome HALF
    wait a = Ping { where it.ref == "a"  after 9d { fail "late" } }
    if a.n < 0 { fail "negative" }
    handoff HALF
    complete DONE(n: a.n)
  }
  workflow NOW(name: Text) for JOB owner OPS on failure fail {
    outcome DONE  set case.log += name  complete DONE
  }`;
const process = (rules, policy = "hold") =>
  `${WORKFLOWS} process P for JOB on failure ${policy} { ${rules} }`;
const CHANGE = `rule change on Change as c { set case.n = c.n  set case.due = c.due }`;
const ping = (n) => `publish Ping(id: "J", ref: "a", n: ${n})`;
const change = (fields) => `publish Change(id: "J", ${fields})`;
const say = (text) => `{ set case.log += "${text}" }`;

describe("a process", () => {
  scenario(
    "has one live instance for a case, and may begin again once that has ended",
    process(`begin on Go { set case.n += 1 } rule stop on Stop { complete }`),
    `${GO}  expect dispatch.kind == ASSIGN  ${GO}  expect dispatch.reason == ALREADY_RUNNING
     ${STOP}  expect P is COMPLETED  expect case.n == 1  ${GO}  expect P is RUNNING  expect case.n == 2`,
  );

  scenario(
    "begins by the first `begin` whose condition holds",
    process(
      `begin on Ping as p when p.n > 5 ${say("big")} begin on Ping as p when p.n > 0 ${say("small")}`,
    ),
    `${ping(0)}  expect dispatch.reason == NO_MATCH  ${ping(9)}  expect case.log == ["big"]
     ${ping(0)}  expect dispatch.reason == NO_MATCH`,
  );

  scenario(
    "does not fire its `on` rules for the message that began it",
    process(`begin on Go { } rule again on Go ${say("again")}`),
    `${GO}  expect case.log == []  ${GO}  expect case.log == ["again"] and dispatch.kind == ASSIGN`,
  );

  scenario(
    "fires rules in written order, each seeing what the earlier ones did",
    process(`begin on Go { }
      rule early when case.n == 2 ${say("early")}
      rule first on Ping { set case.n = 1 }
      rule second on Ping when case.n == 1 { set case.n = 2  set case.log += "second" }
      rule third when case.n == 2 ${say("third")}`),
    `${GO}  ${ping(0)}  expect case.log == ["second", "third", "early"]`,
  );

  scenario(
    "fires a `when` rule once for each instance",
    process(
      `begin on Go { } ${CHANGE} rule big when case.n > 5 ${say("big")} rule stop on Stop { complete }`,
    ),
    `${GO}  ${change("n: 6")}  ${change("n: 0")}  ${change("n: 7")}  expect case.log == ["big"]
     ${STOP}  ${GO}  expect case.log == ["big", "big"]`,
  );

  scenario(
    "fires a `when` rule whoever changed the facts",
    `${process(`begin on Go { } rule seen when count(case.log) > 0 { complete }`)}
     process Q for JOB on failure hold { begin on Stop { start NOW(name: "q") } }`,
    `${GO}  ${STOP}  expect P is COMPLETED  expect Q is RUNNING`,
  );

  scenario(
    "applies all of a rule's actions before a workflow that it starts takes a step",
    process(
      `begin on Go { for name in ["a", "b"] { start NOW(name: name) }  set case.log += "rule" }`,
    ),
    `${GO}  expect case.log == ["rule", "a", "b"] and times(NOW.DONE) == 2`,
  );

  scenario(
    "hears of a handoff while the workflow runs, and of each outcome with its fields",
    process(`begin on Go { start A() }
      rule half on A.HALF when reached(A.HALF) and not reached(A.DONE) ${say("half")}
      rule done on A.DONE as done { set case.log += "\${done.n} \${times(A.DONE)} \${running(A)}" }`),
    `${GO}  expect running(A)  ${ping(4)}  expect case.log == ["half", "4 1 false"]`,
  );

  scenario(
    "counts outcomes for each instance",
    process(
      `begin on Go { if case.n == 0 { start NOW(name: "") } }  rule stop on Stop { set case.n = 1  complete }`,
    ),
    `${GO}  ${STOP}  expect times(NOW.DONE) == 1  ${GO}  expect times(NOW.DONE) == 0`,
  );

  scenario(
    "cancels every instance of a workflow, and hears of each",
    process(
      `begin on Go { start A()  start A() } rule stop on Stop { cancel A } rule gone on A.cancelled ${say("gone")}`,
    ),
    `${GO}  ${STOP}  expect case.log == ["gone", "gone"] and not running(A)`,
  );

  scenario(
    "does not cancel the instance that a rule starts after its `cancel`",
    process(`begin on Go { start A() } rule swap on Stop { cancel A  start A() }`),
    `${GO}  ${STOP}  expect A is RUNNING  expect times(A.cancelled) == 1`,
  );

  for (const [ending, state] of [
    ["complete", "COMPLETED"],
    [`fail "no"`, "FAILED"],
    [`cancel "no"`, "CANCELLED"],
  ]) {
    scenario(
      `cancels its workflows at \`${ending}\`, and fires no more rules`,
      process(`begin on Go { start A() } rule stop on Stop { ${ending} }
        rule later on Stop ${say("later")} rule gone on A.cancelled ${say("gone")}`),
      `${GO}  ${STOP}  expect P is ${state}  expect A is CANCELLED  expect case.log == []`,
    );
  }

  scenario(
    "is ENDING while a workflow's undos run",
    flow(`task t = Do(name: "t") { undo Undo(name: t) }  sleep z = 1d  complete DONE`).replace(
      "cancel W",
      `cancel "no"`,
    ),
    `stub Undo takes 1m  ${GO}  ${STOP}  expect P is ENDING  ${GO}  expect dispatch.reason == ALREADY_RUNNING
     advance 1m  expect P is CANCELLED`,
  );

  scenario(
    "holds on a failed workflow that no rule handles, until an operator starts it again",
    process(`begin on Go { start A() } rule some on A.failed as f when f.reason == "late" { }`),
    `${GO}  ${ping(-1)}  expect P is HELD  expect alerts == 1
     retry A  expect A is RUNNING  expect P is RUNNING  expect alerts == 0
     advance 9d  expect A is FAILED  expect P is RUNNING`,
  );

  scenario(
    "fails with such a workflow under `fail`",
    process(`begin on Go { start A() }`, "fail"),
    `${GO}  ${ping(-1)}  expect P is FAILED`,
  );

  scenario(
    "applies none of the actions of a rule that cannot be evaluated, and still fires the others",
    process(`begin on Go { } ${CHANGE}
      rule bad on Stop { set case.log += "before"  start A()  alert "hello"  set case.log += text(1 / case.n) }
      rule good on Stop ${say("good")}`),
    `${GO}  ${STOP}  expect P is HELD  expect case.log == ["good"] and alerts == 1 and not running(A)
     ${change("n: 1")}  retry P  expect case.log == ["good", "before", "1"] and running(A)`,
  );
});

describe("an `at` rule", () => {
  const AT = process(
    `begin on Go { } ${CHANGE} rule chase at case.due when case.n == 0 ${say("chased")}`,
  );

  scenario(
    "is unarmed while its instant is null, and re-armed when that changes",
    AT,
    `${GO}  advance 1d  ${change("due: now + 1h")}  ${change("due: now + 3h")}  advance 2h  expect case.log == []
     advance 1h  expect case.log == ["chased"]  ${change("due: now + 1h")}  ${change("due: null")}
     advance 1d  expect count(case.log) == 1`,
  );

  scenario(
    "fires once for each value, at once if it has passed",
    AT,
    `${GO}  ${change("due: now - 1h")}  ${change("due: now - 2h")}  ${change("due: now - 1h")}
     expect count(case.log) == 2`,
  );

  scenario(
    "has had its turn even if its condition did not hold",
    AT,
    `${GO}  ${change("due: now + 1h, n: 1")}  advance 1h  ${change("due: case.due")}  advance 1d  expect case.log == []`,
  );

  scenario(
    "can move its own instant on",
    process(`begin on Go { set case.due = process.startedAt + 1h }
      rule tick at case.due { set case.n += 1  set case.due = now + 1h }`),
    `${GO}  advance 5h  expect case.n == 5`,
  );

  scenario(
    "does not fire after its process has ended",
    process(
      `begin on Go { } rule stop on Stop { complete } rule late at process.startedAt + 1h ${say("late")}`,
    ),
    `${GO}  ${STOP}  advance 2h  expect case.log == []`,
  );
});

describe("a chain with no end", () => {
  scenario(
    "of rules and workflows holds with an alert, and can be cancelled",
    `workflow SPIN() for JOB owner OPS on failure fail { outcome DONE  complete DONE }
     process P for JOB on failure hold {
       begin on Go { start SPIN() } rule again on SPIN.DONE { start SPIN() } rule stop on Stop { cancel "enough" }
     }`,
    `${GO}  expect P is HELD  expect alerts == 1  ${STOP}  expect P is CANCELLED  expect alerts == 0`,
  );

  scenario(
    "of an `at` rule that keeps moving into the past holds",
    process(
      `begin on Go { set case.due = now } rule back at case.due { set case.due = (case.due ?? now) - 1s }`,
    ),
    `${GO}  expect P is HELD  expect alerts == 1`,
    { limits: { ruleFirings: 100 } },
  );

  scenario(
    "of publishes between cases holds, and other cases go on",
    process(`begin on Go { }
      rule back on Ping as p { publish Ping(id: code(p.ref), ref: case.id) } rule stop on Stop { complete }`),
    `publish Go(id: "A")  publish Go(id: "B")  publish Ping(id: "A", ref: "B")  expect alerts == 1
     ${GO}  ${STOP}  expect P is COMPLETED`,
  );

  scenario(
    "of publishes that multiply holds, though tasks end in between",
    `workflow W() for JOB owner OPS on failure fail { outcome DONE  task t = Do(name: "")  complete DONE }
     process P for JOB on failure hold {
       begin on Go { } rule more on Ping { start W()  for n in range(1, 5) { publish Ping(id: case.id) } }
     }`,
    `${GO}  ${ping(0)}  expect P is HELD  expect alerts == 1`,
    { limits: { ruleFirings: 100 } },
  );

  scenario(
    "is not seen in many answers to one wide publish",
    `process P for JOB on failure hold {
       begin on Go { for n in range(1, 200) { publish Stop(id: code(n)) } }
       rule answered on Ping { set case.n += 1  publish Change(id: "LOG") }
     }
     process Q for JOB on failure hold { begin on Stop { publish Ping(id: "J") } }`,
    `${GO}  expect case.n == 200 and alerts == 0`,
    { limits: { ruleFirings: 100 } },
  );
});
