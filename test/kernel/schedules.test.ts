import { expect } from "chai";
import { Simulation } from "../../src/authoring/simulation.js";
import { decide } from "../../src/kernel/decide.js";
import { deploySchedule } from "../../src/kernel/deploy-schedule.js";
import { scheduleAddress } from "../../src/kernel/messages/address.js";
import { setTickerPaused, tickerOf } from "../../src/kernel/schedules/ticker.js";
import { CaseState } from "../../src/kernel/state/case-state.js";
import { STEP_KINDS } from "../../src/kernel/steps/kinds.js";
import { Transition } from "../../src/kernel/transition/transition.js";
import { releaseOf } from "../support/random/walk.js";

const START = Date.UTC(2030, 0, 1);
const DATA = `case C key k { k: Text, n: Int = 0 }  message Poll for C { k: Text }
  process P for C { begin on Poll { set case.n = 1 }  rule more on Poll { set case.n += 1 } }`;
const pack = (cron, rest = "", body = 'publish Poll(k: "a")') =>
  `${DATA} schedule S "${cron}" in "UTC" ${rest} as tick { ${body} }`;
const EVERY_10 = "*/10 * * * * *";

/** A schedule's case, which only moves when it is told to. Times are seconds from the deploy. */
function deployed(text) {
  const state = CaseState.empty(scheduleAddress("S"));
  const contextAt = (second) => ({ now: START + second * 1000, seed: "seed" });
  let releases;
  const subject = {
    state,
    deploy: (second, next) => {
      const current = releaseOf(next);
      releases = { current, get: () => current };
      deploySchedule(releases, state, contextAt(second));
    },
    /** The ticks that fire. */
    wake: (second, workersSince = 0, command = { kind: "wake" }) => {
      const context = { ...contextAt(second), workersSince: START + workersSince * 1000 };
      const events = decide(releases, state, command, context).changes?.events ?? [];
      return events
        .filter(({ kind }) => kind === "SCHEDULE_FIRED")
        .map(({ data }) => (Date.parse(data.tick) - START) / 1000);
    },
    pause: (second, isPaused) => {
      const t = new Transition(releases, state, contextAt(second), STEP_KINDS);
      setTickerPaused(t, tickerOf(t), isPaused);
      t.close(undefined);
    },
  };
  subject.deploy(0, text);
  return subject;
}

describe("a schedule", () => {
  it("fires first after its deploy, and each tick once", () => {
    const { wake } = deployed(pack(EVERY_10));
    expect([0, 9, 10, 10, 35, 12].map((second) => wake(second))).to.eql([
      [],
      [],
      [10],
      [],
      [20, 30],
      [],
    ]);
  });

  it("fires only the latest tick that had no worker, or that an outage kept back", () => {
    expect(deployed(pack(EVERY_10)).wake(51, 35)).to.eql([30, 40, 50]);
    expect(deployed(pack(EVERY_10)).wake(1e8 + 5)).to.eql([1e8]);
  });

  it("catches up in order, and no faster than its messages leave", () => {
    const { wake, state } = deployed(pack(EVERY_10, "catch up"));
    const fired = wake(12_000, 12_000);
    expect(fired).to.have.length(500);
    while (state.relays(1).length > 0) {
      fired.push(...wake(12_000, 12_000, { kind: "relayed", relays: state.relays(500) }));
    }
    expect(fired).to.eql(Array.from({ length: 1200 }, (_, n) => 10 + 10 * n));
  });

  it("takes the ticks of a pause as missed, and stays paused through a deploy", () => {
    for (const [rest, expected] of [
      ["", [30]],
      ["catch up", [10, 20, 30]],
    ]) {
      const { wake, pause, deploy } = deployed(pack(EVERY_10, rest));
      pause(1, true);
      deploy(2, pack(EVERY_10, rest, 'alert "new"'));
      expect(wake(25)).to.eql([]);
      pause(35, false);
      expect(wake(35)).to.eql(expected);
    }
  });

  it("owes the old text's ticks up to a deploy, and the new text's after it", () => {
    const { wake, deploy } = deployed(pack(EVERY_10));
    deploy(25, pack("*/7 * * * * *"));
    expect(wake(36)).to.eql([10, 20, 28, 35]);
  });

  it("stops when it is removed, and does not make up for that time when it is back", () => {
    const { wake, deploy } = deployed(pack(EVERY_10, "catch up"));
    deploy(5, DATA);
    expect(wake(25)).to.eql([]);
    deploy(35, pack(EVERY_10, "catch up"));
    expect(wake(40)).to.eql([40]);
  });

  it("publishes nothing of a tick that fails, raises an alert, and goes on", () => {
    const body = 'publish Poll(k: "a")  if tick < "2030-01-01T00:00:15Z" { publish Poll(k: "") }';
    const { wake, state } = deployed(pack(EVERY_10, "", body));
    expect(wake(20)).to.eql([10, 20]);
    expect(state.relays(9)).to.have.length(1);
    expect(state.tables.alerts.values().map(({ text }) => text)).to.eql([
      "The tick of S at 2030-01-01T00:00:10Z failed: k: must not be empty",
    ]);
  });

  it("misses no tick on a virtual clock", () => {
    const world = new Simulation(releaseOf(pack("0 * * * *")));
    world.advance(10 * 86_400_000);
    expect(world.caseAt({ type: "C", key: ["a"] }).state.case.facts.n).to.equal(240);
  });
});
