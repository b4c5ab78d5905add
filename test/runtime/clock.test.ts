import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { Clock } from "../../src/runtime/clock.js";

describe("the clock", () => {
  const DATABASE_TIME = 1_000_000;

  it("follows the database and not this machine, also backwards", () => {
    const clock = new Clock(() => {}, 0);
    for (const time of [DATABASE_TIME, 5000]) {
      const askedAt = performance.now();
      clock.correct(time, askedAt);
      expect(clock.now()).to.be.within(time - 1, time + 1 + performance.now() - askedAt);
    }
  });

  const DAY = 86_400_000;
  /** Tells the clock of a database that is this far from true time, and gives its own distance. */
  function tell(clock, offset) {
    clock.correct(Date.now() + offset, performance.now());
    return Math.round((clock.now() - Date.now()) / DAY) * DAY || 0;
  }

  for (const jump of [DAY, -DAY]) {
    it(`rides out a short jump of ${jump} ms, and tells of it once`, () => {
      const jumps = [];
      const clock = new Clock((ms) => jumps.push(Math.round(ms / DAY) * DAY));
      expect([0, jump, jump, 0].map((offset) => tell(clock, offset))).to.eql([0, 0, 0, 0]);
      expect(jumps).to.eql([jump]);
    });
  }

  async function afterLasting(jump) {
    const clock = new Clock(() => {}, 500);
    expect([tell(clock, 0), tell(clock, jump)]).to.eql([0, 0]);
    await sleep(510);
    return clock;
  }

  it("follows a jump ahead that lasts, and its end at once", async () => {
    const clock = await afterLasting(DAY);
    expect([DAY, 0, DAY].map((offset) => tell(clock, offset))).to.eql([DAY, 0, 0]);
  });

  it("follows a jump back that lasts, and then rides out a short one to the old time", async () => {
    const clock = await afterLasting(-DAY);
    expect([-DAY, 0, -DAY].map((offset) => tell(clock, offset))).to.eql([-DAY, -DAY, -DAY]);
  });

  it("does not follow a new jump because another has lasted", async () => {
    expect(tell(await afterLasting(DAY), 2 * DAY)).to.equal(0);
  });

  it("is not set back by an answer that was slow to arrive", () => {
    const clock = new Clock();
    const askedAt = performance.now();
    clock.correct(DATABASE_TIME, askedAt);
    clock.correct(DATABASE_TIME - 500, askedAt - 600);
    expect(clock.now()).to.be.at.least(DATABASE_TIME - 1);
  });
});
