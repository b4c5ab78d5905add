import { expect } from "chai";
import { CHECKS } from "./checks.js";
import { FAULTS } from "./faults.js";
import { figuresOf } from "./figures.js";
import { SHORT } from "./plans.js";
import { torture } from "./torture.js";

const SEED = 2030;

const stepOf = ({ stored }, name) => stored.tasks.find(({ step }) => step === name);
const accepted = (rows) => rows.find(({ outcome }) => outcome === "accepted");

/** For each check, a harm that it must notice. */
const HARMS = {
  "no acknowledged message is lost": ({ stored }) =>
    (stored.dispatches = stored.dispatches.filter(({ messageId }) => messageId !== "reply-1")),
  "the decision that was acknowledged stands, and none that was refused": ({ told }) =>
    accepted(told.decisions).correction++,
  "an external result counts just if it was acknowledged": ({ told }) =>
    (accepted(told.completions).outcome = "refused"),
  "every case finishes once, with the right facts": ({ stored }) =>
    stored.cases.find(({ type }) => type === "JOB").facts.total++,
  "no step opens twice, and no result counts twice": (run) =>
    run.stored.tasks.push(stepOf(run, "part")),
  "no worker commits without its lease": (run) => stepOf(run, "draft").result.attempt--,
  "a handler runs once for each attempt, and only for one that is stored": ({ stored }) =>
    stored.journal.push(stored.journal[0]),
  "undos run one at a time, newest first": (run) => (stepOf(run, "third.undo").endedAt += 60_000),
  "a rewind undoes just what it takes back, and a repaired step ends once": (run) =>
    (stepOf(run, "prepared.undo").state = "CANCELLED"),
  "no timer fires early": (run) => (stepOf(run, "nap").endedAt = stepOf(run, "nap").dueAt - 1),
  "a skill keeps to its concurrency": ({ stored }) =>
    (stored.slotStates = stored.slotStates.filter(({ state }) => state !== "SUCCEEDED")),
  "a publish between cases arrives once and in order": ({ stored }) =>
    stored.cases.find(({ type }) => type === "HUB").facts.parcels.pop(),
  "a subscriber that resumes from its cursor sees each completion once": ({ told }) =>
    told.events.push(told.events[0]),
};

describe("an API and three workers under load and faults", () => {
  let run;
  before(async function () {
    this.timeout(240_000);
    run = await torture(SHORT, SEED);
  });

  it("meets every kind of fault, with work in flight", () => {
    expect(run.faults.map(({ kind }) => kind)).to.include.members(Object.keys(FAULTS));
    const figures = figuresOf(run);
    expect(figures.steps).to.be.at.least(SHORT.steps);
    expect(figures["attempts lost"]).to.be.above(0);
    expect(figures["external results refused"]).to.be.above(0);
    expect(figures["decisions refused"]).to.be.above(0);
  });

  for (const [name, check] of Object.entries(CHECKS)) {
    it(name, () => expect([...check(run)].slice(0, 10)).to.deep.equal([]));
  }

  it("would notice each kind of harm", () => {
    for (const [name, harm] of Object.entries(HARMS)) {
      const harmed = structuredClone(run);
      harm(harmed);
      expect([...CHECKS[name](harmed)], name).not.to.deep.equal([]);
    }
  });
});
