import { expect } from "chai";
import { called, errorsIn, flow, GO, scenario } from "./play.js";

const LATE = `after 30d { fail "late" }`;
const day = (n) => `"2030-01-${String(n).padStart(2, "0")}T00:00:00Z"`;
const messages = (source) => errorsIn(source).map(({ message }) => message);

describe("`due`", () => {
  scenario(
    "marks its task overdue, and does nothing else",
    flow(`review r = 1 { due 4h  ${LATE} }  complete DONE`),
    `${GO}  advance 4h  expect r is OVERDUE  expect r is WAITING_REVIEW
     approve r  expect reached(W.DONE)  expect r is OVERDUE`,
  );

  scenario(
    "is shown on an `each` too",
    flow(`each all = x in [1] join all { wait w = Ping  due 1h  ${LATE} }  complete DONE`),
    `${GO}  advance 1h  expect all is OVERDUE`,
  );

  scenario(
    "follows a fact, and has no time while that is null",
    flow(`wait w = Ping { due case.due  ${LATE} }  complete DONE`),
    `${GO}  advance 5d  publish Change(id: "J", due: ${day(3)})  expect w is OVERDUE`,
  );

  it("does not stand in for an `after`", () => {
    expect(messages(flow(`wait w = Ping { due 1h }  complete DONE`))).to.eql([
      "`w` could wait for ever",
    ]);
  });
});

describe("`priority`", () => {
  const ONE = `skill One(name: Text) -> Text { executor code concurrency 1 timeout 1d }`;
  const body = flow(`each all = x in [1, 2, 3, 4] join all {
      task t = One(name: "\${x}") { priority if x == case.n then 10 else if x == 3 then 5 else 0 }
      ${LATE}
    }  complete DONE`);

  scenario(
    "goes highest first and then oldest first, as the facts now give it",
    ONE + body,
    `stub One takes 1m = name  ${GO}  publish Change(id: "J", n: 4)  advance 4m
     expect ${called("One")} == ["3", "4", "1", "2"]`,
  );
});

describe("`assign`", () => {
  it("is only for people's work", () => {
    expect(messages(flow(`task t = Do(name: "a") { assign "an" }  complete DONE`))).to.eql([
      "no person does Do, so it cannot be assigned",
    ]);
  });
});

describe("`rate`", () => {
  const shared = (name, rate) => `skill ${name}(name: Text) { executor code  ${rate} shared PORT }`;

  scenario(
    "starts no more in any period, over the skills that share it",
    shared("A", "rate 2 per 1s") +
      shared("B", "rate 2 per 1s") +
      flow(`each all = x in ["1", "2", "3"] join all {
        task a = A(name: x)  task b = B(name: x)  ${LATE}
      }  complete DONE`),
    `stub A  stub B  ${GO}  expect count(calls(A)) + count(calls(B)) == 2
     advance 999ms  expect count(calls(A)) + count(calls(B)) == 2
     advance 1ms  expect count(calls(A)) + count(calls(B)) == 4
     advance 1s  expect reached(W.DONE)`,
  );

  it("refuses what cannot be counted", () => {
    expect(messages(shared("A", "rate 2 per 1s") + shared("B", "rate 3 per 1s"))).to.eql([
      "A gives PORT another rate",
    ]);
    expect(messages(shared("A", "rate 0 per 0s"))).to.eql([
      "`rate` takes a whole number, 1 or more",
      "`per` takes a duration above zero",
    ]);
  });
});

describe("the words of these clauses", () => {
  it("stay names in lists", () => {
    const reviews = ["a", "due", "priority", "assign"].map((it) => `review ${it} = 1 { ${LATE} }`);
    const lists = [
      "a due priority",
      "a assign a",
      "a, due, priority, assign",
      "a due 4h priority 1",
    ];
    const others = lists.map((it, n) => `review r${n} = 1 { by other than ${it} ${LATE} }`);
    const tools = `tool x() tool rate() tool per()
      skill S() { executor code tools x rate per }  skill T() { executor code tools x rate 1 per 1s }`;
    expect(messages(tools + flow([...reviews, ...others, "complete DONE"].join("\n")))).to.eql([]);
  });
});
