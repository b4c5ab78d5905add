import { expect } from "chai";
import { called, flow, GO, play, scenario } from "../language/play.js";

const running = (executor, more = "") => `skill S(n: Int) -> Int { executor ${executor} ${more} }
  ${flow(`task t = S(n: 2) { after 9d { complete OTHER } }  set case.n = t  complete DONE`)}`;

describe("a stub", () => {
  for (const executor of ["code", "ai", "hybrid", "external", "human"]) {
    describe(`of a skill whose executor is ${executor}`, () => {
      const open = executor === "human" ? "WAITING_INPUT" : "PLANNED";
      const source = running(executor, `attempts 1 ensure result > 0 else "positive"`);

      scenario(
        "gives its result after the time that it takes",
        source,
        `stub S takes 30s = n * 10 + attempt  ${GO}  advance 29s  expect case.n == 0
         advance 1s  expect case.n == 21 and runs(S) == 1 and calls(S) == [{ n: 2 }]`,
      );

      scenario(
        "reaches a task that is already open",
        source,
        `${GO}  advance 1d  expect t is ${open}  expect alerts == 0  stub S = 5  expect case.n == 5`,
      );

      scenario("can fail", source, `stub S fails "no"  ${GO}  expect t is FAILED`);

      scenario(
        "has its result validated",
        source,
        `stub S = -1  ${GO}  expect t is ${executor === "human" ? open : "FAILED"}`,
      );

      scenario(
        "is not needed to finish the task",
        source,
        `${GO}  finish t with 7  expect case.n == 7  expect t is SUCCEEDED  refused CONFLICT finish t with 8`,
      );
    });
  }

  scenario(
    "that fails some times gives way to the stub before it",
    running("code", "attempts 5"),
    `stub S = attempt  stub S fails "a" 2 times  stub S fails "b" 1 times  ${GO}  advance 1h  expect case.n == 4`,
  );

  scenario(
    "counts its failures over tasks that start together",
    flow(
      `each e = item in ["a", "b", "c"] join quorum 1 { task t = Do(name: item)  yield t  after 1h { fail "late" } }
      set case.log = e  complete DONE`,
      "fail",
    ),
    `stub Do fails "no" 2 times  ${GO}  expect case.log == ["c"]`,
  );

  scenario(
    "leaves an attempt with the stub under which it started",
    running("code"),
    `stub S takes 10s = 1  ${GO}  stub S = 2  advance 10s  expect case.n == 1`,
  );

  scenario(
    "that only takes time keeps the result before it",
    running("code"),
    `stub S = 1  stub S takes 10s  ${GO}  expect t is RUNNING  advance 10s  expect case.n == 1`,
  );

  scenario(
    "is overtaken by `finish`",
    running("external"),
    `stub S takes 10s = 1  ${GO}  finish t with 2  advance 1m  expect case.n == 2`,
  );

  scenario(
    "of an external skill keeps to its concurrency",
    running("external", "concurrency 1"),
    `stub S takes 10s = 1  publish Go(id: "A")  publish Go(id: "B")  advance 19s  expect t is RUNNING
     advance 1s  expect t is SUCCEEDED`,
  );
});

describe("a handler in a scenario", () => {
  const withS = (S, more = {}) => ({ config: { handlers: { S }, ...more } });

  scenario(
    "runs for a code skill with no stub, and again after a stub's failures",
    running("code"),
    `stub S fails "no" 1 times  ${GO}  advance 5s  expect case.n == 22`,
    withS(async ({ n }, task) => n * 10 + task.attempt),
  );

  scenario(
    "does not run for a hybrid skill",
    running("hybrid"),
    `${GO}  expect t is PLANNED`,
    withS(() => 1),
  );

  scenario(
    "has tools, messages and photos, under its role",
    `tool double(n: Int) -> Int
     message Shot for JOB { id: Code, photo: Evidence }
     role EYE { owner "lead" writes log tools double context 5 messages }
     skill S(photo: Evidence) -> Text { executor code tools double }
     workflow W(photo: Evidence) for JOB owner EYE on failure fail {
       outcome DONE  task t = S(photo: photo)  set case.log += t  complete DONE
     }
     process P for JOB on failure fail { begin on Shot as shot { start W(photo: shot.photo) } }`,
    `publish Shot(id: "J", photo: photo("door"))  expect case.log == ["8 door Shot acme"]`,
    withS(
      async ({ photo }, task) => {
        const [doubled, file] = [await task.call("double", { n: 4 }), await task.read(photo)];
        return [doubled, String(file), task.messages[0].message, task.tenant].join(" ");
      },
      { tools: { double: ({ n }) => n * 2 }, tenants: ["acme"] },
    ),
  );

  it("has its result taken in order of starting, and is aborted when it loses", async () => {
    const aborted = [];
    const S = ({ n }, { signal }) =>
      new Promise((resolve) => {
        if (n === 1) setImmediate(resolve, n);
        else if (n === 2) resolve(n);
        else signal.addEventListener("abort", () => aborted.push(n));
      });
    const source = `skill S(n: Int) -> Int { executor code }
      ${flow(`each e = n in [1, 2, 3] join any { task t = S(n: n)  yield t  after 1h { fail "late" } }
        set case.n = sum(e)  complete DONE`)}`;
    const result = await play(source, `${GO}  expect case.n == 1`, withS(S));
    expect(result).to.deep.equal({ name: "test", passed: true, error: null });
    expect(aborted).to.deep.equal([3]);
  });
});

describe("the case that lines look at", () => {
  const SOURCE = `case LEG key carrier, number { carrier: Code, number: Int, flown: Bool = false }
    message Flown for LEG { carrier: Code, number: Int }
    process FLYING for LEG on failure hold { begin on Flown { set case.flown = true } }
    ${flow(`review r = 1 { after 1d { complete OTHER } }  task t = Do(name: case.id)  complete DONE`)}`;

  scenario(
    "is chosen by `publish` and by `use`",
    SOURCE,
    `publish Go(id: "A")  publish Go(id: "B")  approve r  use JOB("a")  expect r is WAITING_REVIEW
     approve r  expect ${called("Do")} == ["B", "A"]
     publish Flown(carrier: "vn", number: 1)  use JOB("B")  use LEG(number: 1, carrier: "VN")
     expect case == { carrier: "VN", number: 1, flown: true }  expect W is COMPLETED`,
  );

  scenario(
    "has no step to act on before that has started",
    SOURCE,
    `${GO}  refused NOT_FOUND finish t with "early"  refused CONFLICT retry r`,
  );
});

describe("a scenario that fails", () => {
  const WAITING = flow(
    `set case.n = 2  review r = 1 { after 1d { complete OTHER } }  complete DONE`,
  );

  async function reasonOf(lines, source = WAITING) {
    const { passed, error } = await play(source, lines);
    expect(passed).to.equal(false);
    return error.split("\nHistory")[0].split("\n").slice(1).join("\n").trim();
  }

  it("shows the line, the values on both sides and the case's history", async () => {
    const { error } = await play(
      WAITING,
      `${GO}\nadvance 1h\nexpect alerts == 0 and case.n + 1 ==\n count(case.log)`,
    );
    expect(error.replace(/:\d+:/, ":N:").split("\n")).to.deep.equal([
      "test.way:N: expect alerts == 0 and case.n + 1 == count(case.log)",
      "  expected case.n + 1 == count(case.log), which is false",
      "    case.n + 1 is 3",
      "    count(case.log) is 0",
      'History of JOB("J"):',
      "  2030-01-01T00:00:00Z",
      '    MESSAGE_DISPATCHED message=Go messageId="(message 1)" kind=ASSIGN',
      "    PROCESS_STARTED process=P version=1 release=1",
      '    RULE_FIRED process=P rule="begin Go"',
      "    WORKFLOW_STARTED workflow=W",
      '    FACTS_CHANGED facts={"n":2}',
      "    TASK_CHANGED W.r state=WAITING_REVIEW",
      "    REVIEW_OPENED W.r version=1",
    ]);
  });

  for (const [line, reason] of [
    ["expect r is SUCCEEDED", "expected r to be SUCCEEDED, but it is WAITING_REVIEW"],
    ["expect case.n != 2", "expected case.n != 2, which is false\n    case.n is 2"],
    ["expect not (case.n in [2] or alerts > 0)", /case\.n is 2\n {4}alerts is 0$/],
    [`expect contains(case.id, "x")`, /case\.id is "J"$/],
    ["expect reached(W.DONE)", "expected reached(W.DONE), which is false"],
    ["expect 1 / (case.n - 2) == 0", /^it cannot be evaluated: .*zero/],
    ["refused CONFLICT approve r", "it was accepted, and not refused with CONFLICT"],
    [`refused CONFLICT reject r ""`, /^it was refused with BAD_USER_INPUT, not CONFLICT: reason/],
    ["approve r  approve r", "it was refused with CONFLICT: The task has already ended"],
    ["advance -1s", "the clock cannot go back"],
    [`use JOB("K")  expect case.n == 0`, /no message has reached JOB\("K"\)$/],
    [`use JOB("K")  expect W is RUNNING`, "expected W to be RUNNING, but it has not started"],
  ]) {
    it(`says why at \`${line}\``, async () => {
      const found = await reasonOf(`${GO}  ${line}`);
      if (typeof reason === "string") expect(found).to.equal(reason);
      else expect(found).to.match(reason);
    });
  }

  it("names a stub that cannot be evaluated", async () => {
    const reason = await reasonOf(`stub S = floor(1 / (n - 2))  ${GO}`, running("code"));
    expect(reason).to.match(/^the stub of S cannot be evaluated/);
  });

  it("points to a task that nothing runs, and to a person's result that was refused", async () => {
    const lines = `${GO}  expect W is COMPLETED`;
    const unserved = await play(running("ai"), lines);
    expect(unserved.error).to.include("A task of S is open: stub the skill");
    const refused = await play(
      running("human", `ensure result > 0 else "positive"`),
      `stub S = 0 ${lines}`,
    );
    expect(refused.error).to.include("The result of the stub of S was refused: positive");
  });

  it("gives up on a world that never comes to rest", async () => {
    const source = flow(`task t = Do(name: "")  complete DONE`).replace(
      "rule stop",
      "rule again on W.DONE { start W() } rule stop",
    );
    expect(await reasonOf(GO, source)).to.match(/^it never comes to rest/);
  });
});
