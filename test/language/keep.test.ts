import { called, flow, GO, scenario, STOP } from "./play.js";

const slow = (name, time) => `task ${name} = Slow(name: "${name}", time: ${time})`;
const LATE = `after 1d { fail "late" }`;

describe("keep", () => {
  const race = (loser, after = "complete DONE") =>
    flow(`parallel p join any keep { branch x { ${slow("a", "1m")} } branch y { ${loser} } ${LATE} }
      set case.log += "joined"  ${after}`);

  scenario(
    "lets the other branches finish, and the workflow's end waits for them",
    race(`${slow("b", "1h")}  task c = Do(name: b)`),
    `${GO}  advance 1m  expect case.log == ["joined"]  expect W is ENDING  expect not reached(W.DONE)
     advance 59m  expect c is SUCCEEDED  expect W is COMPLETED  expect times(W.DONE) == 1`,
  );

  scenario(
    "is not upset by a kept branch that fails",
    race(`sleep z = 1h  fail "no"`),
    `${GO}  advance 1h  expect W is COMPLETED  expect case.log == ["joined"]`,
  );

  scenario(
    "keeps the first outcome when a kept branch completes too",
    race(`sleep z = 1h  complete OTHER`),
    `${GO}  advance 1h  expect reached(W.DONE) and not reached(W.OTHER)`,
  );

  scenario(
    "lets a kept branch complete a workflow that is still running",
    race(`sleep z = 1h  complete OTHER`, "sleep later = 5h  complete DONE"),
    `${GO}  advance 1h  expect later is CANCELLED  expect reached(W.OTHER)`,
  );

  scenario(
    "loses its kept branches to a rule's `cancel`, and keeps its outcome",
    race(`wait w = Ping`),
    `${GO}  advance 1m  ${STOP}  expect w is CANCELLED  expect reached(W.DONE)`,
  );

  scenario(
    "still ends kept branches at the step's `after`, without running its block",
    race(`wait w = Ping`),
    `${GO}  advance 1d  expect w is CANCELLED  expect W is COMPLETED`,
  );

  scenario(
    "cancels kept branches with their workflow",
    race(`wait w = Ping`, "sleep later = 5h  complete DONE"),
    `${GO}  advance 1m  ${STOP}  expect w is CANCELLED  expect W is CANCELLED`,
  );

  scenario(
    "lets the others finish when the join can no longer be met",
    flow(`parallel p join all keep { branch x { fail "no" } branch y { ${slow("b", "1h")} } ${LATE} }
      complete DONE`),
    `${GO}  expect W is ENDING  expect b is RUNNING  advance 1h  expect b is SUCCEEDED  expect W is FAILED`,
  );

  scenario(
    "starts kept branches that had yet to start",
    flow(`let tail = "!"
      each e = item in ["a", "b", "c"] join any keep limit 1 {
        task t = Slow(name: "\${item}\${tail}", time: 1m)  yield t  ${LATE}
      } set case.log = e  complete DONE`),
    `${GO}  advance 1m  expect case.log == ["a!"]
     advance 2m  expect ${called("Slow")} == ["a!", "b!", "c!"]  expect W is COMPLETED`,
  );
});
