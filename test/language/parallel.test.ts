import { called, flow, GO, scenario } from "./play.js";

const slow = (name, time) => `task ${name} = Slow(name: "${name}", time: ${time})`;
const LATE = `after 1d { fail "late" }`;

describe("parallel", () => {
  scenario(
    "goes on once, when the last of all its branches has succeeded",
    flow(`parallel p join all { branch x { ${slow("a", "1m")} } branch y { ${slow("b", "2m")} } ${LATE} }
      set case.log += [a, b]  complete DONE`),
    `${GO}  advance 1m  expect a is SUCCEEDED  expect p is RUNNING  expect case.log == []
     advance 1m  expect p is SUCCEEDED  expect case.log == ["a", "b"]  expect times(W.DONE) == 1`,
  );

  scenario(
    "starts a branch after those that it needs, in whatever order they are written",
    flow(`parallel p join all {
        branch last needs left, right { task d = Do(name: "\${a}\${b}\${c}") }
        branch left needs first { ${slow("b", "2m")} }
        branch right needs first { ${slow("c", "1m")} }
        branch first { ${slow("a", "1m")} }
        ${LATE}
      } complete DONE`),
    `${GO}  expect runs(Slow) == 1  advance 2m  expect runs(Slow) == 3 and runs(Do) == 0
     advance 1m  expect ${called("Do")} == ["abc"]  expect W is COMPLETED`,
  );

  scenario(
    "skips a branch whose condition is false, which satisfies those that need it",
    flow(`parallel p join all {
        branch x when case.n > 0 { task a = Do(name: "a") }
        branch y needs x { task b = Do(name: a ?? "none") }
        ${LATE}
      } set case.log = p  complete DONE`),
    `${GO}  expect ${called("Do")} == ["none"] and case.log == ["y"]`,
  );

  scenario(
    "judges a branch's condition when what it needs has ended",
    flow(`parallel p join all {
        branch x { ${slow("a", "1m")}  set case.n = 1 }
        branch y needs x when case.n == 1 { task b = Do(name: "b") }
        ${LATE}
      } complete DONE`),
    `${GO}  advance 1m  expect b is SUCCEEDED`,
  );

  scenario(
    "meets `all` when every branch is skipped",
    flow(
      `parallel p join all { branch x when false { task a = Do(name: "a") } ${LATE} } complete DONE`,
    ),
    `${GO}  expect W is COMPLETED  expect runs(Do) == 0`,
  );

  scenario(
    "does not count a skipped branch towards `any`",
    flow(`parallel p join any { branch x when false { } branch y { ${slow("b", "1m")} } ${LATE} }
      complete DONE`),
    `${GO}  expect W is RUNNING  advance 1m  expect W is COMPLETED`,
  );

  scenario(
    "fails `any` when every branch is skipped",
    flow(`parallel p join any { branch x when false { } ${LATE} } complete DONE`),
    `${GO}  expect p is FAILED  expect W is FAILED`,
  );

  scenario(
    "cancels the other branches once `any` is met, and their results are null",
    flow(`parallel p join any { branch x { ${slow("a", "2m")} } branch y { ${slow("b", "1m")} } ${LATE} }
      set case.log = [a ?? "none", b ?? "none"]  sleep z = 1h  complete DONE`),
    `${GO}  advance 1m  expect a is CANCELLED  advance 5m  expect case.log == ["none", "b"]`,
  );

  scenario(
    "counts branches that finish together as they are written",
    flow(`parallel p join quorum 2 { branch x { } branch y { } branch z { } ${LATE} }
      set case.log = p  complete DONE`),
    `${GO}  expect case.log == ["x", "y"]`,
  );

  scenario(
    "counts branches whose timers fall due together as they are written",
    flow(`parallel p join any {
        branch x { sleep a = 2m } branch y { sleep b = 2m } ${LATE}
      } set case.log = p  complete DONE`),
    `${GO}  advance 2m  expect case.log == ["x"]`,
  );

  scenario(
    "lets `any` outlast a branch that fails",
    flow(`parallel p join any { branch x { fail "no" } branch y { ${slow("b", "1m")} } ${LATE} }
      complete DONE`),
    `${GO}  expect W is RUNNING  advance 1m  expect W is COMPLETED`,
  );

  scenario(
    "fails the branches that need a failed one, without running them",
    flow(`parallel p join any {
        branch x { fail "no" }
        branch y needs x { task b = Do(name: "b") }
        branch z needs y { task c = Do(name: "c") }
        ${LATE}
        on failure { set case.log += error  complete OTHER }
      } complete DONE`),
    `${GO}  expect runs(Do) == 0 and reached(W.OTHER) and case.log == ["no"]`,
  );

  scenario(
    "fails and cancels the rest as soon as a quorum can no longer be met",
    flow(`parallel p join quorum 2 {
        branch x { fail "first" } branch y { sleep z1 = 1m  fail "second" } branch z { ${slow("c", "1h")} }
        ${LATE}
      } complete DONE`),
    `${GO}  expect c is RUNNING  advance 1m  expect c is CANCELLED  expect W is FAILED`,
  );

  scenario(
    "takes a held branch for one that still runs",
    flow(`parallel p join all { branch x { task a = Bad(name: "a") } branch y { ${slow("b", "1m")} } ${LATE} }
      complete DONE`),
    `${GO}  expect W is HELD  advance 1m  expect b is SUCCEEDED  expect p is RUNNING
     stub Bad = "mended"  retry a  expect W is COMPLETED  expect alerts == 0`,
  );

  scenario(
    "ends the hold of a branch that loses",
    flow(`parallel p join any { branch x { task a = Bad(name: "a") } branch y { ${slow("b", "1m")} } ${LATE} }
      sleep z = 1h  complete DONE`),
    `${GO}  expect alerts == 1  advance 1m  expect W is RUNNING  expect P is RUNNING  expect alerts == 0`,
  );

  for (const policy of ["hold", "review"]) {
    scenario(
      `treats a failed join under \`${policy}\` as \`fail\``,
      flow(`parallel p join all { branch x { fail "no" } ${LATE} } complete DONE`, policy),
      `${GO}  expect W is FAILED  expect case.log == ["failed: no"]`,
    );
  }

  scenario(
    "cancels what still runs when a branch completes the workflow",
    flow(`parallel p join all { branch x { ${slow("a", "1h")} } branch y { sleep z = 1m  complete OTHER } ${LATE} }
      complete DONE`),
    `${GO}  advance 1m  expect a is CANCELLED  expect W is COMPLETED
     advance 2h  expect reached(W.OTHER) and not reached(W.DONE)`,
  );

  scenario(
    "cancels its branches when its time runs out, and goes on with a null result",
    flow(`parallel p join all { branch x { ${slow("a", "1m")} } branch y { ${slow("b", "2h")} } after 1h { } }
      if p == null { set case.log = [a ?? "none", b ?? "none"] }  complete DONE`),
    `${GO}  advance 1h  expect b is CANCELLED  expect p is CANCELLED  expect case.log == ["a", "none"]`,
  );
});
