import { flow, GO, scenario } from "./play.js";

const PING = `publish Ping(id: "J")`;
const waiting = (clauses, then = "") => flow(`wait w = Ping { ${clauses} } ${then} complete DONE`);

describe("time", () => {
  scenario(
    "starts at the beginning of 2030, and a day is 24 hours",
    flow("complete DONE"),
    `expect text(now) == "2030-01-01T00:00:00Z"  advance 1d  expect text(now - 24h) == "2030-01-01T00:00:00Z"`,
  );

  scenario(
    "sleeps for a duration, to the millisecond",
    flow("sleep z = 2h  set case.due = z  complete DONE"),
    `${GO}  advance 2h - 1ms  expect z is WAITING_INPUT  advance 1ms  expect z is SUCCEEDED  expect case.due == now`,
  );

  scenario(
    "sleeps until an instant, and not at all if that has passed",
    flow("sleep past = now - 1h  sleep z = now + 1h  complete DONE"),
    `${GO}  expect past is SUCCEEDED  advance 1h  expect W is COMPLETED`,
  );

  scenario(
    "gives `now` the time of each timer that one move of the clock passes",
    flow("sleep a = 1h  sleep b = 1h  set case.due = now  complete DONE"),
    `${GO}  advance 5h  expect case.due == now - 3h`,
  );

  scenario(
    "cancels a step at its `after`, and goes on with null if the block does not end the path",
    waiting(`after 1h { set case.log += "late" }`, `if w == null { set case.log += "null" }`),
    `${GO}  advance 1h  expect w is CANCELLED  expect case.log == ["late", "null"]`,
  );

  scenario(
    "fires at once an `after` whose instant has passed",
    waiting(`after now - 1ms { complete OTHER }`),
    `${GO}  expect reached(W.OTHER)`,
  );

  scenario(
    "gives a kept message to a wait before an `after` that is already due",
    waiting(`after now { complete OTHER }`),
    `${PING}  ${GO}  expect reached(W.DONE)`,
  );

  scenario(
    "forgets the timers of a step that has ended",
    waiting(`after 1h { complete OTHER } remind 30m { alert "slow" }`, "sleep z = 1d"),
    `${GO}  ${PING}  advance 2h  expect W is RUNNING  expect alerts == 0`,
  );

  scenario(
    "lets the timer win over a message that comes at the same instant",
    waiting(`after 1h { complete OTHER }`),
    `${GO}  advance 1h  ${PING}  expect dispatch.kind == IGNORE and times(W.OTHER) == 1 and times(W.DONE) == 0`,
  );

  scenario(
    "lets exactly one win when a task finishes as its `after` falls due",
    flow(`task t = Slow(name: "t", time: 1h) { after 1h { complete OTHER } } complete DONE`),
    `${GO}  advance 2h  expect times(W.OTHER) == 1 and times(W.DONE) == 0  expect t is CANCELLED`,
  );

  scenario(
    "runs a reminder once, beside a step that goes on",
    waiting(`remind 1h { send s = CHAT(text: "well?") } after 1d { complete OTHER }`),
    `${GO}  advance 59m  expect sent(CHAT) == []  advance 10h  expect sent(CHAT) == [{ text: "well?" }]
     expect w is WAITING_INPUT`,
  );

  scenario(
    "repeats `remind every` until the step ends",
    waiting(`remind every 1h { set case.n += 1 } after 1d { complete OTHER }`, "sleep z = 1d"),
    `${GO}  advance 210m  expect case.n == 3  ${PING}  advance 5h  expect case.n == 3`,
  );

  scenario(
    "runs several reminders in order of their time",
    waiting(`remind 2h { set case.log += "2" } remind 1h { set case.log += "1" } after 1d { }`),
    `${GO}  advance 3h  expect case.log == ["1", "2"]`,
  );

  scenario(
    "lets a reminder's steps finish after its step has ended",
    waiting(
      `remind 1h { task t = Slow(name: "t", time: 1h)  set case.log += t } after 1d { }`,
      "sleep z = 1d",
    ),
    `${GO}  advance 90m  ${PING}  advance 30m  expect case.log == ["t"]`,
  );

  scenario(
    "lets a reminder complete the workflow",
    waiting(`remind 1h { complete OTHER } after 1d { }`),
    `${GO}  advance 1h  expect w is CANCELLED  expect reached(W.OTHER)`,
  );

  scenario(
    "reminds on a `parallel`, with the names around it",
    flow(`let who = "me"
      parallel p join all { branch x { wait w = Ping } remind 1h { set case.log += who } after 2h { } }
      complete DONE`),
    `${GO}  advance 1h  expect case.log == ["me"]  expect w is WAITING_INPUT`,
  );

  scenario(
    "counts `after` from the step's start, through its retries and its hold",
    flow(`task t = Bad(name: "t") { after 1h { complete OTHER } } complete DONE`),
    `${GO}  advance 30m  retry t  expect alerts == 1  advance 30m  expect reached(W.OTHER) and alerts == 0`,
  );

  scenario(
    "fires an inner timer and an outer one in order of their time",
    flow(`parallel p join all {
        branch x { wait w = Ping { after 1h { set case.log += "inner" } }  wait w2 = Ping }
        after 2h { set case.log += "outer" }
      } complete DONE`),
    `${GO}  advance 3h  expect case.log == ["inner", "outer"]`,
  );
});

describe("repeat", () => {
  const rounds = (until) =>
    flow(`repeat r up to 3 { set case.n += 1  task t = Do(name: text(case.n)) } until ${until}
      else { set case.log += "else" }
      set case.log += [t, text(r)]  complete DONE`);

  scenario(
    "stops when its condition holds, with that round's results",
    rounds(`t == "2"`),
    `${GO}  expect case.log == ["2", "2"] and runs(Do) == 2  expect r is SUCCEEDED`,
  );

  scenario(
    "runs `else` if the condition never holds",
    rounds("false"),
    `${GO}  expect case.log == ["else", "3", "3"]`,
  );

  scenario(
    "does not run `else` if the condition holds in the last round",
    rounds(`t == "3"`),
    `${GO}  expect case.log == ["3", "3"]`,
  );

  scenario(
    "does not carry a result into a round that skips its step",
    flow(`repeat r up to 2 { set case.n += 1  if case.n == 1 { task t = Do(name: "t") } } until false
      set case.log += t ?? "null"  complete DONE`),
    `${GO}  expect case.log == ["null"]`,
  );

  scenario(
    "gives each round its own timers and its own token",
    flow(`repeat r up to 3 { wait w = Ping { after 1h { } }  set case.log += token(w) } until w != null
      complete DONE`),
    `${GO}  advance 150m  expect r is RUNNING  ${PING} for w  expect count(distinct(case.log)) == 3`,
  );

  scenario(
    "ends with a path that fails in it",
    flow(
      `repeat r up to 3 { sleep z = 1h  if case.n == 0 { fail "no" } } until false  complete DONE`,
    ),
    `${GO}  advance 1h  expect r is FAILED`,
  );
});
