import { called, flow, GO, scenario, STOP } from "./play.js";

const using = (clauses, step = "", policy = "hold") =>
  `skill S(n: Int) -> Int { ${clauses} }
   ${flow(`task t = S(n: case.n) { ${step} }  set case.log += text(t)  complete DONE`, policy)}`;

describe("attempts", () => {
  scenario(
    "are three by default, after 5 s and then 10 s",
    using("executor code"),
    `stub S fails "no"  ${GO}  expect t is RETRY_WAIT  advance 4999ms  expect runs(S) == 1
     advance 1ms  expect runs(S) == 2 and alerts == 0  advance 10s  expect runs(S) == 3 and alerts == 1
     expect t is FAILED  advance 1d  expect runs(S) == 3`,
  );

  scenario(
    "wait no longer than `max`",
    using("executor code attempts 5 backoff 1m max 3m"),
    `stub S fails "no"  ${GO}  advance 6m  expect runs(S) == 4  advance 3m  expect runs(S) == 5`,
  );

  scenario(
    "follow the step's clauses before the skill's",
    using("executor code attempts 5 timeout 1s", "attempts 2 timeout 1h"),
    `stub S takes 2h = 1  ${GO}  advance 59m  expect t is RUNNING  advance 3h  expect t is FAILED  expect runs(S) == 2`,
  );

  scenario(
    "time out after a minute by default, and a late result counts for nothing",
    using("executor code"),
    `stub S takes 62s = attempt  ${GO}  advance 1m  expect t is RETRY_WAIT
     stub S = attempt  advance 5s  expect case.log == ["2"]`,
  );

  scenario(
    "fail on a result that breaks the skill's `ensure`",
    using(`executor ai ensure result > n + 1 else "too small"`),
    `stub S = attempt  ${GO}  expect t is RETRY_WAIT  advance 5s  expect case.log == ["2"]`,
  );

  scenario(
    "fail with no evidence where it is required",
    using("executor code attempts 1 evidence required"),
    `stub S = 1  ${GO}  expect t is FAILED`,
  );

  scenario(
    "of an unrepeatable skill hold after a timeout, whatever the policy",
    using("executor code unrepeatable", "", "fail"),
    `stub S takes 1h = 1  ${GO}  advance 1d  expect W is HELD  expect runs(S) == 1`,
  );

  scenario(
    "of an unrepeatable skill are repeated after a definite failure",
    using("executor code unrepeatable"),
    `stub S = 1  stub S fails "no" 1 times  ${GO}  advance 5s  expect W is COMPLETED`,
  );

  scenario(
    "of a fresh skill run again if a fact changed, without using one up",
    using("executor code fresh attempts 1"),
    `stub S takes 10s = attempt  ${GO}  publish Change(id: "J", n: 7)  advance 10s  expect case.log == []
     advance 10s  expect case.log == ["2"]`,
  );

  scenario(
    "stay within a skill's concurrency, over all cases",
    using("executor code concurrency 2"),
    `stub S takes 10s = 1  publish Go(id: "A")  publish Go(id: "B")  publish Go(id: "C")
     expect t is PLANNED  advance 10s  expect t is RUNNING  advance 10s  expect W is COMPLETED`,
  );
});

describe("a task that has failed for good", () => {
  const failing = (step, policy = "hold") => using("executor code attempts 1", step, policy);
  const FAIL = `stub S fails "no"  ${GO}`;

  scenario(
    "holds, and an operator's retry evaluates its arguments afresh and closes the alert",
    failing(""),
    `${FAIL}  expect t is FAILED  expect W is HELD  expect P is HELD  expect alerts == 1
     stub S = n  publish Change(id: "J", n: 7)  expect runs(S) == 1
     retry t  expect case.log == ["7"] and alerts == 0  expect P is RUNNING  refused CONFLICT retry t`,
  );

  scenario(
    "holds anew, with one alert, if the retry fails too",
    failing(""),
    `${FAIL}  retry t  expect W is HELD  expect alerts == 1 and runs(S) == 2`,
  );

  scenario(
    "can be given its result by an operator",
    failing(""),
    `${FAIL}  finish t with 5  expect case.log == ["5"] and alerts == 0`,
  );

  scenario(
    "closes its alert when its workflow is cancelled",
    failing(""),
    `${FAIL}  ${STOP}  expect W is CANCELLED  expect alerts == 0  expect P is RUNNING`,
  );

  for (const answer of ["finish t with 5", "correct t with 5"]) {
    scenario(
      `asks a person under \`review\`, who may ${answer}`,
      failing("", "review"),
      `${FAIL}  expect t is WAITING_REVIEW  expect W is RUNNING  expect alerts == 1
       refused BAD_USER_INPUT approve t  ${answer}  expect case.log == ["5"]`,
    );
  }

  scenario(
    "fails its workflow if that person rejects it",
    failing("on failure review"),
    `${FAIL}  reject t "cannot be done"  expect W is FAILED`,
  );

  scenario(
    "validates that person's result by the skill's rules",
    using(`executor code attempts 1 ensure result > 0 else "positive"`, "", "review"),
    `${FAIL}  refused BAD_USER_INPUT finish t with 0  expect t is WAITING_REVIEW`,
  );

  scenario(
    "follows its own policy before the workflow's, and still raises an alert",
    failing("on failure fail"),
    `${FAIL}  expect W is FAILED  expect case.log == ["failed: no"] and alerts == 1`,
  );

  scenario(
    "runs its block with the error, and goes on with null",
    failing(`on failure { set case.log += [error, errorCode ?? "no code"] }`),
    `${FAIL}  expect case.log == ["no", "no code", ""]  expect W is COMPLETED`,
  );

  scenario(
    "gives its block the code of what a handler threw, and is not tried again if it says so",
    using("executor code", `on failure { set case.log += errorCode ?? ""  complete OTHER }`),
    `${GO}  expect case.log == ["NO_STOCK"] and runs(S) == 1`,
    {
      config: {
        handlers: {
          S() {
            throw Object.assign(new Error("none left"), { code: "NO_STOCK", retryable: false });
          },
        },
      },
    },
  );

  scenario(
    "ends only its branch under `fail`",
    flow(
      `each e = item in ["a", "b"] join any {
         if item == "a" { task bad = Bad(name: item) }
         task t = Slow(name: item, time: 1m)  yield t  after 1d { complete OTHER }
       } set case.log = e  complete DONE`,
      "fail",
    ),
    `${GO}  advance 1m  expect case.log == ["b"]`,
  );
});

describe("an expression that cannot be evaluated", () => {
  scenario(
    "holds its workflow where it stands, and is tried again from there",
    flow(
      `task a = Do(name: "a")  set case.log += "once"  task b = Do(name: text(6 / case.n))  complete DONE`,
      "fail",
    ),
    `${GO}  expect W is HELD  expect alerts == 1  retry W  expect W is HELD  expect alerts == 1
     publish Change(id: "J", n: 4)  retry W
     expect ${called("Do")} == ["a", "1.5"] and case.log == ["once"] and alerts == 0`,
  );

  scenario(
    "holds at a fact that outgrows its limit, and can be cancelled",
    flow(
      `repeat r up to 40 { set case.log += case.log + ["0123456789"] } until false  complete DONE`,
    ),
    `${GO}  expect W is HELD  expect alerts == 1 and count(case.log) == 63  ${STOP}  expect W is CANCELLED`,
    { limits: { factsBytes: 1000 } },
  );

  scenario(
    "holds at a fact that breaks its type's rule",
    `type Size { n: Int  ensure n > 0 else "positive" }
     case BOX key id { id: Code, size: Size? }
     message Pack for BOX { id: Code, n: Int }
     role PACKER { owner "lead" writes size }
     workflow PACKING(n: Int) for BOX owner PACKER on failure fail { outcome DONE  set case.size = { n: n }  complete DONE }
     process PACK for BOX on failure fail { begin on Pack as pack { start PACKING(n: pack.n) } }`,
    `publish Pack(id: "B", n: 0)  expect PACKING is HELD  expect case.size == null`,
  );

  scenario(
    "fails the attempt whose result is too large",
    flow(`task t = Do(name: "${"x".repeat(300)}")  complete DONE`),
    `${GO}  expect t is FAILED  refused LIMIT_EXCEEDED publish Ping(id: "J", ref: calls(Do)[0]?.name ?? "")`,
    { limits: { valueBytes: 200 } },
  );
});
