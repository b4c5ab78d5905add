import { expect } from "chai";
import { Clock } from "../../src/runtime/clock.js";

describe("the clock", () => {
  const DATABASE_TIME = 1_000_000;

  it("follows the database and not this machine, also backwards", () => {
    const clock = new Clock();
    for (const time of [DATABASE_TIME, 5000]) {
      const askedAt = performance.now();
      clock.correct(time, askedAt);
      expect(clock.now()).to.be.within(time - 1, time + 1 + performance.now() - askedAt);
    }
  });

  it("is not set back by an answer that was slow to arrive", () => {
    const clock = new Clock();
    const askedAt = performance.now();
    clock.correct(DATABASE_TIME, askedAt);
    clock.correct(DATABASE_TIME - 500, askedAt - 600);
    expect(clock.now()).to.be.at.least(DATABASE_TIME - 1);
  });
});
