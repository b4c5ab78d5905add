import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "chai";
import { until } from "../support/until.js";
import { CORRECT, PUBLISH } from "../torture/client.js";
import { upTo } from "../torture/jobs.js";
import { deploy } from "../torture/prepare.js";
import { racePack, RENAMES } from "./pack.js";
import { deadlineFor, race, untilBothHaveWon, useTrack } from "./track.js";

const CANCEL = `mutation ($id: ID!) { cancelProcess(id: $id, reason: "a race") { state } }`;
const MIGRATE = `mutation ($input: MigrateInput!) { migrate(input: $input) { state } }`;

const entering = (entrants, payload) => entrants.map((entrant) => ({ ...entrant, payload }));

describe("races between processes", () => {
  const track = useTrack();
  beforeEach(() => deploy(track.at(0), racePack()));

  it("let a timer or a completion win, and tell a completion that lost", async () => {
    await untilBothHaveWon(["completion", "timer"], async (entrants) => {
      const deadline = deadlineFor(entrants);
      const begun = await track.begin(entering(entrants, { kind: "TIMED", due: deadline.instant }));
      const completers = await track.claim();
      const races = begun.map(async ({ no, lane, lead }) => {
        if (!completers.has(no)) return "none, as it was due before it was claimed";
        await deadline.approach(lead);
        const { code } = await completers.get(no)(lane + 1);
        const { facts, tasks } = await track.logged(no);
        expect([code, facts.log, tasks[0].state]).to.deep.equal(
          code
            ? ["CONFLICT", ["late in edition 1"], "CANCELLED"]
            : [undefined, ["result 7 in edition 1"], "SUCCEEDED"],
        );
        return code ? "timer" : "completion";
      });
      return Promise.all(races);
    });
  });

  it("let a deadline fire or move, and never both", async () => {
    await untilBothHaveWon(["move", "timer"], async (entrants) => {
      const deadline = deadlineFor(entrants);
      const begun = await track.begin(
        entering(entrants, { kind: "MOVING", due: deadline.instant }),
      );
      const races = begun.map(async ({ no, lane, lead }) => {
        await deadline.approach(lead);
        const input = { message: "Moved", payload: { no, due: "2100-01-01T00:00:00Z" } };
        await track.at(lane + 1).get(PUBLISH, { input });
        const { facts, tasks, told } = await track.read(no);
        const hasMoved = told("TIMER_MOVED") === 1;
        expect([facts.log, tasks[0].state]).to.deep.equal(
          hasMoved ? [[], "WAITING_INPUT"] : [["late in edition 1"], "SUCCEEDED"],
        );
        return hasMoved ? "move" : "timer";
      });
      return Promise.all(races);
    });
  });

  it("let a cancel or a completion win, and tell the other", async () => {
    await untilBothHaveWon(["cancel", "completion"], async (entrants) => {
      const begun = await track.begin(entering(entrants, { kind: "LAST" }));
      const completers = await track.claim();
      const races = begun.map(async ({ no, lane, lead }) => {
        const { id } = (await track.read(no)).instance;
        const [cancel, completion] = await race(
          lead,
          () => track.at(lane).ask(CANCEL, { id }),
          () => completers.get(no)(lane + 1),
        );
        const { facts, instance } = await track.read(no);
        expect([cancel.code, completion.code, instance.state, facts.log]).to.deep.equal(
          cancel.code
            ? ["CONFLICT", undefined, "COMPLETED", ["result 7 in edition 1"]]
            : [undefined, "CONFLICT", "CANCELLED", []],
        );
        return cancel.code ? "completion" : "cancel";
      });
      return Promise.all(races);
    });
  });

  it("take one of twenty decisions on a review", async () => {
    for (const { no } of await track.begin(entering(upTo(10), { kind: "JUDGED" }))) {
      const [{ review }] = (await track.read(no)).tasks;
      const answers = await Promise.all(
        upTo(20).map((correction) => track.at(correction).ask(CORRECT, { ...review, correction })),
      );
      const codes = answers.map(({ code }) => code);
      expect(codes.filter((code) => code !== "CONFLICT")).to.deep.equal([undefined]);
      const { facts, told } = await track.read(no);
      expect(facts.log).to.deep.equal([`verdict ${codes.indexOf(undefined) + 1} in edition 1`]);
      expect(told("REVIEW_DECIDED")).to.equal(1);
    }
  });

  describe("of a hundred branches that finish at once on three workers", () => {
    const held = [];
    const gate = createServer((_request, response) => held.push(response));
    before(() => once(gate.listen(0, "127.0.0.1"), "listening"));
    after(() => gate.close().closeAllConnections());

    async function finishAtOnce(kind) {
      const payload = { kind, gate: `http://127.0.0.1:${gate.address().port}` };
      const [{ no }] = await track.begin([{ payload }]);
      await until(() => held.length === 100);
      for (const response of held.splice(0)) response.end();
      const { facts, tasks } = await track.logged(no);
      const workers = tasks.flatMap(({ executions }) => executions.map(({ worker }) => worker));
      expect([workers.length, new Set(workers).size]).to.deep.equal([100, 3]);
      expect(facts.log).to.deep.equal(["joined"]);
      return { numbers: facts.numbers, tasks };
    }

    it("meet `join all` once, with every result", async () => {
      for (const _ of upTo(2)) expect((await finishAtOnce("ALL")).numbers).to.deep.equal(upTo(100));
    });

    it("meet `join any` with one result, and cancel the rest", async () => {
      for (const _ of upTo(2)) {
        const { numbers, tasks } = await finishAtOnce("ANY");
        const kept = tasks.filter(({ state }) => state !== "CANCELLED");
        expect(kept.map(({ result }) => [result])).to.deep.equal([numbers]);
      }
    });
  });

  describe("of a migration, which applies whole or answers CONFLICT,", () => {
    /** Reads the cases that were begun on the first edition, and deploys the second. */
    async function lineUp(begun) {
      const found = await Promise.all(begun.map(({ no }) => track.read(no)));
      const toRelease = await deploy(track.at(0), racePack(2));
      return begun.map((entrant, index) => {
        const { instance, tasks } = found[index];
        const instances = [{ id: instance.id, expectedVersion: instance.version }];
        const input = { instances, toRelease, renames: RENAMES, reason: "a race" };
        const migrate = async () => (await track.at(entrant.lane).get(MIGRATE, { input }))[0].state;
        return { ...entrant, task: tasks[0], toRelease, migrate };
      });
    }

    /** Whichever won, `line` is logged once, and all else agrees on the edition that logged it. */
    async function expectWhole({ no, task, toRelease }, state, line) {
      const { facts, instance, tasks, told } = await track.logged(no);
      const moved = state === "MIGRATED";
      expect(state).to.be.oneOf(["MIGRATED", "CONFLICT"]);
      expect(facts.log).to.deep.equal([`${line} in edition ${moved ? 2 : 1}`]);
      expect(tasks.map(({ id, step }) => [id, step])).to.deep.equal([
        [task.id, moved ? task.step.replace("1", "2") : task.step],
      ]);
      expect(instance.releaseNumber).to.equal(moved ? toRelease : toRelease - 1);
      expect(told("PROCESS_MIGRATED")).to.equal(moved ? 1 : 0);
      return state;
    }

    const inRounds = (round) =>
      untilBothHaveWon(["MIGRATED", "CONFLICT"], async (entrants) => {
        await deploy(track.at(0), racePack());
        return Promise.all(await round(entrants));
      });

    it("lose no task's result", async () => {
      await inRounds(async (entrants) => {
        const begun = await track.begin(entering(entrants, { kind: "TIMED" }));
        const completers = await track.claim();
        return (await lineUp(begun)).map(async (entrant) => {
          const complete = () => completers.get(entrant.no)(entrant.lane + 1);
          const [state, { code }] = await race(entrant.lead, entrant.migrate, complete);
          expect(code).to.equal(undefined);
          return expectWhole(entrant, state, "result 7");
        });
      });
    });

    it("lose no decision", async () => {
      await inRounds(async (entrants) => {
        const begun = await track.begin(entering(entrants, { kind: "JUDGED" }));
        return (await lineUp(begun)).map(async (entrant) => {
          const decision = { ...entrant.task.review, correction: 7 };
          const decide = () => track.at(entrant.lane + 1).ask(CORRECT, decision);
          const [state, { code }] = await race(entrant.lead, entrant.migrate, decide);
          expect(code).to.equal(undefined);
          return expectWhole(entrant, state, "verdict 7");
        });
      });
    });

    it("fire a timer once", async () => {
      await inRounds(async (entrants) => {
        const deadline = deadlineFor(entrants);
        const payload = { kind: "TIMED", due: deadline.instant };
        return (await lineUp(await track.begin(entering(entrants, payload)))).map(async (it) => {
          if (it.task.state === "CANCELLED") return "none, as it was due before it was read";
          await deadline.approach(it.lead);
          return expectWhole(it, await it.migrate(), "late");
        });
      });
    });
  });
});
