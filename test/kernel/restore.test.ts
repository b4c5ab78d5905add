import { expect } from "chai";
import { VirtualClock } from "../../src/authoring/virtual-clock.js";
import { begin, HOUR, program } from "./instance.js";

const TYPES = `skill Pay(n: Int) -> Int { executor code  unrepeatable }`;
const PAY = "task pay = Pay(n: 1)";

/** A case that is restored after the lost database has run on for `lostMs`. */
function restored(body, lostMs) {
  // No timer fires in a backup.
  const { at } = Object.getOwnPropertyDescriptors(VirtualClock.prototype);
  VirtualClock.prototype.at = () => {};
  const run = begin(program(body, { types: TYPES }));
  Object.defineProperty(VirtualClock.prototype, "at", at);
  run.world.advance(lostMs);
  run.execute({ kind: "restored" });
  const passHours = (hours) => {
    for (let hour = 0; hour < hours; hour++) {
      run.world.advance(HOUR);
      run.execute({ kind: "wake" });
    }
  };
  return { ...run, passHours };
}

const states = (run, step = "pay") =>
  run.tasksOf(step).map(({ state, held }) => (held ? "HELD" : state));

describe("an unrepeatable task in a restored case", () => {
  it("holds behind a timer that has come due", () => {
    const run = restored(`sleep a = 1h  ${PAY}`, 2 * HOUR);
    expect(states(run)).to.eql(["HELD"]);
    expect(run.tasksOf("pay")[0].detail).to.include({ errorCode: "RESTORED" });
    expect([...run.subject.rows.alerts.values()][0].text).to.include("may have run already");
  });

  it("runs behind a timer that has not", () => {
    const run = restored(`sleep a = 3h  ${PAY}`, 2 * HOUR);
    run.passHours(1);
    expect(states(run)).to.eql(["RUNNING"]);
  });

  it("holds behind other work, however late that ends", () => {
    const run = restored(`task a = Do(n: 1)  sleep b = 1h  ${PAY}`, 2 * HOUR);
    run.passHours(10);
    run.finish("a", 1);
    run.passHours(1);
    expect(states(run)).to.eql(["HELD"]);
  });

  for (const [hours, expected] of [
    [2.9, "RUNNING"],
    [3, "HELD"],
  ]) {
    it(`is ${expected} behind three sleeps of an hour, when ${hours} hours were lost`, () => {
      const run = restored(`sleep a = 1h  sleep b = 1h  sleep c = 1h  ${PAY}`, hours * HOUR);
      run.passHours(2);
      expect(states(run)).to.eql([expected]);
    });
  }

  it("runs behind a message that is new", () => {
    const run = restored(`task a = Do(n: 1)  wait w = Ping { after 9h { fail "x" } }  ${PAY}`, 1);
    run.finish("a", 1);
    run.ping();
    expect(states(run)).to.eql(["RUNNING"]);
  });

  const TWO = `sleep a = 1h  ${PAY}  task next = Pay(n: 2)`;

  it("runs once an operator retries it, and so does the next", () => {
    const run = restored(TWO, HOUR);
    run.execute({ kind: "retryTask", taskId: run.tasksOf("pay")[0].id });
    run.finish("pay", 1);
    expect(states(run, "next")).to.eql(["RUNNING"]);
  });

  it("is followed by another hold if the operator says that it ran", () => {
    const run = restored(TWO, HOUR);
    run.execute({ kind: "finishTask", taskId: run.tasksOf("pay")[0].id, result: 1 });
    expect(states(run, "next")).to.eql(["HELD"]);
  });
});
