import { expect } from "chai";
import { begin, program, WAIT } from "./instance.js";

const LONG = "set case.seen = map(range(1, 100), i => text(i))";

function lastChange(statements) {
  const run = begin(program(`${LONG} ${WAIT} ${statements}`));
  run.ping();
  return run.subject.events.findLast(({ kind }) => kind === "FACTS_CHANGED").data;
}

describe("the audit of a long list", () => {
  it("has only the items that were added to it", () => {
    const data = lastChange(`set case.seen += "a"  set case.n = 1  set case.seen += "b"`);
    expect(data).to.eql({ facts: { n: 1 }, appended: { seen: ["a", "b"] } });
  });

  it("has all of it after any other change", () => {
    const { facts, appended } = lastChange(`set case.seen = ["a"] + case.seen`);
    expect([facts.seen.length, appended]).to.eql([101, undefined]);
  });
});
