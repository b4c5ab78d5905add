import { called, flow, GO, scenario } from "./play.js";

const LATE = `after 1d { fail "late" }`;

describe("each", () => {
  const over = (list, head, body) =>
    flow(`each e = item in ${list} ${head} { ${body} ${LATE} } set case.log = e  complete DONE`);
  const TIMED = `task t = Slow(name: text(item), time: 1m * item)  yield t`;

  scenario(
    "yields in list order, however the branches finish",
    over("[3, 1, 2]", "join all", TIMED),
    `${GO}  advance 3m  expect case.log == ["3", "1", "2"]`,
  );

  scenario(
    "yields exactly as many as a quorum needs: the first to finish, in list order",
    over("[3, 4, 1, 2]", "join quorum 3", TIMED),
    `${GO}  advance 3m  expect case.log == ["3", "1", "2"]  expect t[1] is CANCELLED`,
  );

  scenario(
    "leaves out the branches that failed",
    over("[1, 2, 3]", "join quorum 2", `if item == 1 { fail "no" } ${TIMED}`),
    `${GO}  advance 3m  expect case.log == ["2", "3"]`,
  );

  scenario(
    "yields an empty list at once for no items",
    over("case.items", "join all", "yield item"),
    `${GO}  expect W is COMPLETED  expect case.log == []`,
  );

  scenario(
    "fails a quorum that is larger than its list, starting nothing",
    over("[1, 2]", "join quorum 3", TIMED),
    `${GO}  expect W is FAILED  expect runs(Slow) == 0`,
  );

  scenario(
    "runs no more than its limit at once",
    over("[1, 2, 3, 4]", "join all limit 2", TIMED),
    `${GO}  expect runs(Slow) == 2  advance 1m  expect runs(Slow) == 3
     advance 1m  expect runs(Slow) == 4  advance 4m  expect W is COMPLETED`,
  );

  scenario(
    "keeps list order with a limit of one, and starts no more once its join is met",
    over("[3, 1, 2]", "join quorum 2 limit 1", TIMED),
    `${GO}  advance 1h  expect ${called("Slow")} == ["3", "1"]`,
  );

  scenario(
    "goes over the list as it was when the step opened",
    flow(`set case.items = ["a", "b"]
      each e = item in case.items join all limit 1 { task t = Slow(name: item, time: 1m)  yield t  ${LATE} }
      set case.log = e  complete DONE`),
    `${GO}  publish Change(id: "J", items: ["x", "y", "z"])  advance 1h  expect case.log == ["a", "b"]`,
  );

  scenario(
    "names its branches by key",
    over(`["a", "b"]`, "key item join all", "wait w = Ping { where it.ref == item }  yield w.ref"),
    `${GO}  publish Ping(id: "J", ref: "b")  expect w["a"] is WAITING_INPUT  expect w["b"] is SUCCEEDED`,
  );

  scenario(
    "holds on a repeated key, starting nothing, and goes on once the list is mended",
    flow(`set case.items = ["a", "a"]
      each e = item in case.items key item join all { task t = Do(name: item)  ${LATE} } complete DONE`),
    `${GO}  expect W is HELD  expect alerts == 1 and runs(Do) == 0
     publish Change(id: "J", items: ["a", "b"])  retry e  expect W is COMPLETED  expect alerts == 0`,
  );

  scenario(
    "nests, and an inner branch sees the items around it",
    flow(`each rows = row in ["a", "b"] key row join all {
        each cells = cell in [1, 2] key cell join all { task t = Slow(name: "\${row}\${cell}", time: 1m * cell)  yield t }
        yield cells[1] ?? ""
        ${LATE}
      } set case.log = rows  complete DONE`),
    `${GO}  advance 1m  expect t["a"][1] is SUCCEEDED  expect t["b"][2] is RUNNING
     expect cells["a"] is RUNNING  advance 1m  expect case.log == ["a2", "b2"]`,
  );

  scenario(
    "loses no write of branches that add to one fact",
    flow(`each e = item in range(1, 600) join all { task t = Do(name: "")  set case.n += item  ${LATE} }
      complete DONE`),
    `${GO}  expect case.n == 180_300 and times(W.DONE) == 1`,
  );

  scenario(
    "takes thousands of items, in several transitions",
    flow(`each e = item in range(1, 3000) join all { task t = Slow(name: "", time: 1m)  yield item  ${LATE} }
      set case.n = sum(e)  complete DONE`),
    `${GO}  expect runs(Slow) == 3000  advance 1m  expect case.n == 4_501_500`,
  );

  scenario(
    "holds on more items than the limit",
    over("range(1, 11)", "join all", TIMED),
    `${GO}  expect W is HELD  expect alerts == 1 and runs(Slow) == 0`,
    { limits: { eachItems: 10 } },
  );
});
