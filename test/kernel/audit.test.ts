import { expect } from "chai";
import { decide } from "../../src/kernel/decide.js";
import { begin, HOUR, program, WAIT } from "./instance.js";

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

describe("the actor in the audit", () => {
  const changes = (events) =>
    events
      .filter(({ kind }) => kind === "FACTS_CHANGED")
      .map(({ actor, data }) => [actor, data.facts]);
  const message = { message: "Ping", messageId: "p", payload: { k: "k", ref: 0 } };
  const PING = { kind: "publish", ...message, release: 1, actor: "ann" };

  it("is nobody for a timer that fires just before a person's command", () => {
    const run = begin(program(`sleep z = 1h  set case.n = 1  ${WAIT}  set case.seen += "a"`));
    const { subject, world } = run;
    const context = { now: world.clock.now + HOUR, seed: "s" };
    const { events } = decide(world.releases, subject.state, PING, context).changes;
    expect(changes(events)).to.eql([
      [null, { n: 1 }],
      ["ann", { seen: ["a"] }],
    ]);
  });

  it("is nobody for all that follows from a timer that fires just after one", () => {
    const run = begin(program(`${WAIT}  set case.n = 1  sleep z = 0s  set case.seen += "a"`));
    run.execute(PING);
    expect(changes(run.subject.events)).to.eql([
      ["ann", { n: 1 }],
      [null, { seen: ["a"] }],
    ]);
  });
});
