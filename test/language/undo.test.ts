import { called, flow, GO, scenario, STOP } from "./play.js";

const step = (name) => `task ${name} = Do(name: "${name}") { undo Undo(name: ${name}) }`;
const slow = (name, time, more = "") =>
  `task ${name} = Slow(name: "${name}", time: ${time}) { undo Undo(name: ${name}) ${more} }`;
const undone = (...names) => `expect ${called("Undo")} == ${JSON.stringify(names)}`;
const LATE = `after 1d { fail "late" }`;

describe("undo", () => {
  scenario(
    "runs one at a time, last to succeed first, while the workflow is ENDING",
    flow(`${step("a")} ${step("b")} ${step("c")} fail "no"`),
    `stub Undo takes 1m  ${GO}  ${undone("c")}  expect W is ENDING  expect case.log == []
     advance 1m  ${undone("c", "b")}  expect c.undo is SUCCEEDED
     advance 2m  ${undone("c", "b", "a")}  expect W is FAILED  expect case.log == ["failed: no"]`,
  );

  for (const policy of ["hold", "review", "compensate"]) {
    scenario(
      `runs when a workflow fails under \`${policy}\``,
      flow(`${step("a")} fail "no"`, policy),
      `${GO}  ${undone("a")}`,
    );
  }

  scenario(
    "does not run when a workflow fails under `fail`",
    flow(`${step("a")} task b = Bad(name: "b")  complete DONE`, "fail"),
    `${GO}  expect W is FAILED  ${undone()}`,
  );

  scenario(
    "runs under `fail` when the step's own policy is `compensate`",
    flow(`${step("a")} task b = Bad(name: "b") { on failure compensate }  complete DONE`, "fail"),
    `${GO}  expect W is FAILED  ${undone("a")}`,
  );

  scenario(
    "runs when a workflow is cancelled, whatever its policy",
    flow(`${step("a")} sleep z = 1h  complete DONE`, "fail"),
    `${GO}  ${STOP}  expect W is CANCELLED  ${undone("a")}`,
  );

  scenario(
    "is not run for the step that failed",
    flow(
      `${step("a")} task b = Bad(name: "b") { undo Undo(name: "b") }  complete DONE`,
      "compensate",
    ),
    `${GO}  ${undone("a")}`,
  );

  scenario(
    "goes by the time of success across branches",
    flow(`${step("a")}
      parallel p join all { branch x { ${slow("b", "1m")} ${slow("d", "2m")} } branch y { ${slow("c", "2m")} } ${LATE} }
      fail "no"`),
    `${GO}  advance 3m  ${undone("d", "c", "b", "a")}`,
  );

  scenario(
    "keeps that order when a branch fails the join, and so the workflow",
    flow(`${step("a")}
      parallel p join all {
        branch x { ${slow("b", "1m")} sleep z = 2m  fail "no" }
        branch y { ${slow("c", "2m")} }
        branch w { sleep z2 = 150s  ${step("d")}  sleep z3 = 1h }
        ${LATE}
      } complete DONE`),
    `${GO}  advance 3m  ${undone("d", "c", "b", "a")}  expect W is FAILED`,
  );

  scenario(
    "undoes a cancelled branch alone, once",
    flow(`${step("a")}
      parallel p join any { branch x { ${step("b")} ${step("c")} sleep z = 1h } branch y { ${slow("d", "1m")} } ${LATE} }
      sleep rest = 1h  fail "no"`),
    `${GO}  advance 1m  ${undone("c", "b")}  expect W is RUNNING  advance 1h  ${undone("c", "b", "d", "a")}`,
  );

  scenario(
    "undoes a branch that fails, even under `fail`",
    flow(
      `${step("a")} parallel p join all { branch x { ${step("b")} fail "no" } ${LATE} } complete DONE`,
      "fail",
    ),
    `${GO}  ${undone("b")}  expect W is FAILED`,
  );

  scenario(
    "undoes what `compensate` finds, once, and goes on when that is done",
    flow(`${step("a")} ${step("b")} compensate  ${step("c")} fail "no"`),
    `stub Undo takes 1m  ${GO}  advance 1m  expect runs(Do) == 2  advance 2m  ${undone("b", "a", "c")}`,
  );

  scenario(
    "limits `compensate` in a branch to that branch",
    flow(`${step("a")} parallel p join all { branch x { ${step("b")} compensate } branch y { ${step("c")} } ${LATE} }
      complete DONE`),
    `${GO}  ${undone("b")}  expect W is COMPLETED`,
  );

  scenario(
    "never undoes what came before a handoff",
    flow(`${step("a")} handoff OTHER  ${step("b")} fail "no"`),
    `${GO}  ${undone("b")}  expect reached(W.OTHER)`,
  );

  scenario(
    "makes final, by a handoff in a branch, what the branch needs and not what is beside it",
    flow(`${step("a")} parallel p join all {
        branch x { ${step("b")} } branch y { ${step("c")} } branch z needs x { handoff OTHER  sleep s = 1h } ${LATE}
      } complete DONE`),
    `${GO}  ${STOP}  ${undone("c")}`,
  );

  scenario(
    "undoes, at `complete`, only the branches that it cancels",
    flow(`${step("a")} parallel p join all {
        branch x { ${step("b")} sleep s = 1h } branch y { ${step("c")} sleep s2 = 1m  complete OTHER } ${LATE}
      } complete DONE`),
    `stub Undo takes 1m  ${GO}  advance 1m  expect W is ENDING  advance 1m  ${undone("b")}  expect reached(W.OTHER)`,
  );

  scenario(
    "awaits a step in mid-attempt, and undoes it first",
    flow(`${step("a")} ${slow("b", "1h")} task c = Do(name: "c")  complete DONE`),
    `${GO}  ${STOP}  expect b is RUNNING  expect W is ENDING  ${undone()}
     advance 1h  ${undone("b", "a")}  expect W is CANCELLED  expect runs(Do) == 1`,
  );

  scenario(
    "has nothing to undo, nor tries again, if the awaited attempt fails",
    flow(`${slow("a", "1h", "attempts 3")} complete DONE`),
    `stub Slow takes time fails "no"  ${GO}  ${STOP}  advance 2h  ${undone()}
     expect W is CANCELLED  expect runs(Slow) == 1`,
  );

  scenario(
    "undoes the late result of a step that timed out, while the flow goes on",
    flow(`${slow("a", "1h", `after 1m { set case.log += "late" }`)} complete DONE`),
    `${GO}  advance 1m  expect case.log == ["late"]  expect W is ENDING
     advance 59m  ${undone("a")}  expect a is CANCELLED  expect W is COMPLETED`,
  );

  scenario(
    "undoes the losers of a race, and not its winner",
    flow(`each e = item in ["a", "b", "c"] join any { task t = Do(name: item) { undo Undo(name: t) } ${LATE} }
      complete DONE`),
    `${GO}  ${undone("c", "b")}  expect W is COMPLETED`,
  );

  scenario(
    "holds on an undo that fails, and the others wait for it",
    flow(`${step("a")} ${step("b")} fail "no"`),
    `stub Undo fails "down" 1 times  ${GO}  expect W is HELD  expect b.undo is FAILED  expect alerts == 1
     advance 1d  ${undone("b")}  retry b  ${undone("b", "b", "a")}  expect W is FAILED  expect alerts == 0`,
  );

  scenario(
    "lets an operator finish an undo by hand",
    flow(`${step("a")} ${step("b")} fail "no"`),
    `stub Undo fails "down" 1 times  ${GO}  finish b.undo  ${undone("b", "a")}  expect W is FAILED`,
  );

  scenario(
    "undoes each round of a repeat with its own result",
    flow(`repeat r up to 3 { set case.n += 1  task t = Do(name: text(case.n)) { undo Undo(name: t) } } until false
      fail "no"`),
    `${GO}  ${undone("3", "2", "1")}`,
  );

  scenario(
    "undoes a send",
    flow(`send s = CHAT(text: "hello") { undo Undo(name: "s") }  fail "no"`),
    `${GO}  ${undone("s")}`,
  );

  scenario(
    "waits for a kept branch before it undoes a workflow that has failed",
    flow(
      `parallel p join any keep { branch x { ${step("a")} } branch y { ${slow("b", "1h")} } ${LATE} } fail "no"`,
    ),
    `${GO}  ${undone()}  advance 1h  ${undone("b", "a")}  expect W is FAILED`,
  );

  scenario(
    "leaves a kept branch alone when the workflow completes",
    flow(
      `parallel p join any keep { branch x { ${step("a")} } branch y { ${slow("b", "1h")} } ${LATE} } complete DONE`,
    ),
    `${GO}  advance 1h  ${undone()}  expect W is COMPLETED`,
  );

  scenario(
    "lets the first end stand when a cancel comes during the undos",
    flow(`${step("a")} fail "no"`),
    `stub Undo takes 1m  ${GO}  ${STOP}  advance 1m  expect W is FAILED  ${undone("a")}`,
  );
});
