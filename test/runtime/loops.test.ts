import { expect } from "chai";
import { Loops } from "../../src/runtime/loops.js";
import { until } from "../support/until.js";
import { HANDLERS, useInstallation } from "./installation.js";

describe("a loop's health", () => {
  let now, loops, warnings;
  const error = Object.assign(new Error("account 4711"), { code: "55000" });
  const FAILING = "the outbox keeps failing (55000)";

  /** A second for each letter: a round Fails, a round Succeeds, or none runs. */
  async function play(loop, seconds) {
    for (const letter of seconds) {
      now += 1000;
      if (letter === "F") await loop.run(() => Promise.reject(error));
      if (letter === "S") await loop.run(async () => {});
    }
    return loops.unreadiness;
  }

  beforeEach(() => {
    [now, warnings] = [0, 0];
    performance.now = () => now;
    loops = new Loops({ debug() {}, error() {}, warn: () => warnings++ });
  });
  afterEach(() => delete performance.now);

  for (const [behaviour, seconds, fault] of [
    ["bears a short outage", "SFFFF", undefined],
    ["bears two failures, however far apart", "F.........F", undefined],
    ["bears failures with good spells between them", "FSSSSFSSSSFSSSSF", undefined],
    ["tells of failures that go on", "FFFFFF", FAILING],
    ["tells of slow ones", "F.......F.......F.......", FAILING],
    ["tells of them when every other round succeeds", "FSFSFSFS", FAILING],
    ["recovers soon after they end", "FFFFFFSSS", undefined],
  ]) {
    it(behaviour, async () => expect(await play(loops.add("the outbox"), seconds)).to.equal(fault));
  }

  it("warns once for each spell", async () => {
    await play(loops.add("the outbox"), "FFFFFFFFFSSSFFFFFFFFF");
    expect(warnings).to.equal(2);
  });

  it("forgets the failures of work that tells of no success", async () => {
    const loop = loops.add("the outbox", 5000);
    expect(await play(loop, "F...F...F...")).to.equal(FAILING);
    expect(await play(loop, "..")).to.equal(undefined);
  });

  it("tells of a round that does not end", () => {
    void loops.add("the outbox").run(() => new Promise(() => {}));
    now += 59_000;
    expect(loops.unreadiness).to.equal(undefined);
    now += 1000;
    expect(loops.unreadiness).to.equal("the outbox is stuck");
  });
});

describe("a result that the database keeps refusing, while every loop runs well", () => {
  const site = useInstallation();

  it("makes its worker unready, and is not lost", async () => {
    const { engine, publish } = await site.node({ handlers: HANDLERS });
    await site.sql(`
      create function fill_disk() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
      create trigger fill_disk before update on waybill.tasks for each row execute function fill_disk()`);
    try {
      await publish("Run", { id: "A" });
      expect(await until(() => engine.unreadiness)).to.equal(
        "the work on a case, delivery or webhook keeps failing (53100)",
      );
    } finally {
      await site.sql("drop function fill_disk cascade");
    }
    await site.completed();
    expect(await site.executions("first")).to.deep.equal(["SUCCEEDED"]);
  });
});
