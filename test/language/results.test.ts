import { called, flow, GO, scenario, STOP } from "./play.js";

const LATE = `after 9d { complete OTHER }`;

describe("names and results", () => {
  scenario(
    "gives `true` for a skill with no result, and a send's id",
    flow(`task t = Undo(name: "")  send s = CHAT(text: "")
      if t and s.id != "" and s.receipt == null { complete DONE }  complete OTHER`),
    `${GO}  expect reached(W.DONE)`,
  );

  scenario(
    "keeps a `let` to its block",
    flow(`let x = "outer"  if true { let x = "inner"  sleep z = 1m  set case.log += x }
      set case.log += x  complete DONE`),
    `${GO}  advance 1m  expect case.log == ["inner", "outer"]`,
  );

  scenario(
    "keeps a branch's `let` from the others",
    flow(`let x = "outer"  parallel p join all {
        branch a { let x = "a"  task t = Do(name: x) } branch b needs a { set case.log += x } ${LATE}
      } set case.log += x  complete DONE`),
    `${GO}  expect case.log == ["outer", "outer"]`,
  );

  scenario(
    "takes names that JavaScript's objects have",
    flow(`task constructor = Do(name: "a")  if false { task toString = Do(name: "b") }
      repeat valueOf up to 1 { task hasOwnProperty = Do(name: "c") { undo Undo(name: hasOwnProperty) } } until true
      set case.log = [constructor, toString ?? "null", hasOwnProperty]  compensate  complete DONE`),
    `${GO}  expect case.log == ["a", "null", "c"] and ${called("Undo")} == ["c"]  expect hasOwnProperty is SUCCEEDED`,
  );

  scenario(
    "gives an undo the values that it had when its step succeeded",
    flow(`let prefix = "p"
      each e = item in ["a", "b"] join all limit 1 { task t = Do(name: item) { undo Undo(name: "\${prefix}\${item}\${t}") } ${LATE} }
      fail "no"`),
    `${GO}  expect ${called("Undo")} == ["pbb", "paa"]`,
  );

  scenario(
    "gives a token before its wait opens, a different one in each branch",
    flow(`each e = item in ["a", "b"] key item join all {
        set case.items += token(w)  wait w = Ping  set case.log += "\${item} \${token(w) in case.items}"  ${LATE}
      } complete DONE`),
    `${GO}  publish Ping(id: "J") for w["b"]  expect case.log == ["b true"] and count(distinct(case.items)) == 2`,
  );

  scenario(
    "lets a nested `parallel` hand its results out",
    flow(`parallel p join all {
        branch x { parallel q join all { branch y { task a = Do(name: "a") } } }
        branch z needs x { task b = Do(name: a) } ${LATE}
      } set case.log = [a, b]  complete DONE`),
    `${GO}  expect case.log == ["a", "a"]`,
  );

  scenario(
    "opens a `parallel` afresh in each round",
    flow(`repeat r up to 2 {
        set case.n += 1
        parallel p join any { branch x { task a = Slow(name: "a", time: 2m * case.n) } branch y { task b = Slow(name: "b", time: 3m) } ${LATE} }
        set case.log += "\${a}\${b}"
      } until false  complete DONE`),
    `${GO}  advance 1h  expect case.log == ["a", "b"]`,
  );

  scenario(
    "runs a `repeat` in each branch by itself",
    flow(`each e = item in [1, 3] key item join all {
        repeat r up to item { task t = Slow(name: "", time: 1m) } until false  yield text(r)  ${LATE}
      } set case.log = e  complete DONE`),
    `${GO}  advance 1m  expect t[1] is SUCCEEDED  expect t[3] is RUNNING  expect r[1] is SUCCEEDED  expect r[3] is RUNNING
     advance 2m  expect case.log == ["1", "3"]`,
  );

  scenario(
    "yields from the `after` block of a step in an `each`",
    flow(`each e = item in ["a", "b"] join all {
        wait w = Ping { where it.ref == item  after 1h { yield "none" } }  yield w.ref  ${LATE}
      } set case.log = e  complete DONE`),
    `${GO}  publish Ping(id: "J", ref: "b")  advance 1h  expect case.log == ["none", "b"]`,
  );
});

describe("things cut short at depth", () => {
  const step = (name) => `task ${name} = Do(name: "${name}") { undo Undo(name: ${name}) }`;
  const INNER = `parallel q join any keep { branch k { ${step("a")} } branch l { ${step("b")} wait w = Ping  ${step("c")} } }`;

  scenario(
    "cancels and undoes the branches that a losing branch had kept",
    flow(
      `parallel p join any { branch x { ${INNER} sleep z = 1d } branch y { sleep z2 = 1h } ${LATE} } complete DONE`,
    ),
    `${GO}  advance 1h  expect w is CANCELLED  expect ${called("Undo")} == ["b", "a"]  expect W is COMPLETED`,
  );

  scenario(
    "waits for the branches that a winning branch had kept",
    flow(`parallel p join all { branch x { ${INNER} } ${LATE} } complete DONE`),
    `${GO}  expect W is ENDING  publish Ping(id: "J")  expect W is COMPLETED  expect runs(Undo) == 0 and runs(Do) == 3`,
  );

  scenario(
    "does not wait for ever for them: the `after` around them still ends them",
    flow(`parallel p join all { branch x { ${INNER} } ${LATE} } complete DONE`),
    `${GO}  advance 9d  expect w is CANCELLED  expect reached(W.DONE)`,
  );

  scenario(
    "cancels a reminder that still waits when its workflow ends",
    flow(`wait w = Ping { remind 1h { review r = 1 } after 1d { } }  sleep z = 5d  complete DONE`),
    `${GO}  advance 1d  expect w is CANCELLED  advance 5d  expect r is CANCELLED  expect W is COMPLETED`,
  );

  scenario(
    "cancels a workflow that is completing while it waits for a kept branch, with its process",
    flow(`parallel p join all { branch x { ${INNER} } ${LATE} } complete DONE`).replace(
      "cancel W",
      `cancel "no"`,
    ),
    `${GO}  ${STOP}  expect w is CANCELLED  expect P is CANCELLED`,
  );

  scenario(
    "cancels a branch that is compensating, and still runs each undo once",
    flow(`parallel p join any { branch x { ${step("a")} ${step("b")} compensate  ${step("c")} } branch y { sleep z = 30s } ${LATE} }
      complete DONE`),
    `stub Undo takes 1m  ${GO}  advance 1h  expect ${called("Undo")} == ["b", "a"] and runs(Do) == 2  expect W is COMPLETED`,
  );

  scenario(
    "fails the path of its step when a reminder fails",
    flow(
      `${step("a")} wait w = Ping { remind 1h { ${step("b")} fail "no" } ${LATE} } complete DONE`,
    ),
    `${GO}  advance 1h  expect W is FAILED  expect ${called("Undo")} == ["b", "a"]`,
  );

  scenario(
    "awaits an awaited send that has an undo, and undoes it if it was sent",
    flow(`send s = CHAT(text: "") { await undo Undo(name: "s") ${LATE} } complete DONE`),
    `${GO}  ${STOP}  expect W is ENDING  deliver s as SENT  expect runs(Undo) == 1  expect W is CANCELLED`,
  );
});
