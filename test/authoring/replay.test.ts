import { expect } from "chai";
import { recordCase } from "../../src/authoring/replay/record-case.js";
import { replayCase } from "../../src/authoring/replay/replay-case.js";
import { historyOf } from "../../src/authoring/replay/summary.js";
import { draftScenario, writeScenario } from "../../src/authoring/replay/write-scenario.js";
import { runScenario } from "../../src/authoring/scenarios/run-scenario.js";
import { compileFolder } from "../../src/cli/authoring/compile-folder.js";
import { link } from "../../src/rules/link.js";
import { COMMON, compiled, SILENT } from "../language/play.js";
import { asJson } from "../support/random/invariants.js";
import { randomProgram } from "../support/random/program.js";
import { forSeeds } from "../support/random/seeds.js";
import { releaseOf, Walk, walkWithWorker } from "../support/random/walk.js";
import { replayAll } from "../support/replay.js";

function stroll(walk, steps) {
  for (; steps > 0; steps--) {
    const command = walk.next();
    while (walk.apply(command).answer === "again");
  }
}

function replay(walk, tried = walk.releases.current) {
  const recording = asJson(recordCase(asJson(historyOf(walk.subject)), walk.releases, walk.now));
  return replayCase(recording, { tried, recorded: walk.releases.get, table: () => undefined });
}

describe("a replay of random programs under random commands", () => {
  it("is the same under unchanged definitions", () =>
    forSeeds(25, (seed) => {
      const walk =
        seed % 2 ? walkWithWorker(seed) : new Walk(seed, releaseOf(randomProgram(seed).text));
      stroll(walk, 70);
      expect(replay(walk)).to.eql({ is: "same" });
    }));

  it("is the same across a migration with renames", () =>
    forSeeds(10, (seed) => {
      const first = randomProgram(seed);
      const walk = new Walk(seed, releaseOf(first.text));
      stroll(walk, 15);
      const [process] = walk.subject.state.tables.processes.values();
      if (!process) return;
      walk.deploy(releaseOf(randomProgram(seed, { prefix: "b" }).text, 2));
      const command = { kind: "migrate", processId: process.id, toRelease: 2, reason: "a test" };
      walk.apply({ ...command, renames: first.renamesTo("b"), results: [] });
      stroll(walk, 25);
      expect(replay(walk)).to.eql({ is: "same" });
    }));

  it("gives every verdict under edited definitions, and never blames the history", async () => {
    const verdicts = new Set();
    await forSeeds(25, (seed) => {
      const walk = new Walk(seed, releaseOf(randomProgram(seed).text));
      stroll(walk, 50);
      const verdict = replay(walk, releaseOf(randomProgram(seed, { edit: seed + 2 }).text));
      if (verdict.is === "incomplete") expect(verdict.why).to.include("never recorded");
      verdicts.add(verdict.is);
    });
    expect([...verdicts]).to.have.members(["same", "different", "incomplete"]);
  });
});

async function casesAfter(scenario, surroundings) {
  let simulation;
  const played = (_, stage) => void ({ simulation } = stage);
  const { error } = await runScenario(scenario, {
    config: {},
    log: SILENT,
    played,
    ...surroundings,
  });
  expect(error).to.equal(null);
  return replayAll(simulation);
}

describe("a replay of the cases of scenarios", () => {
  for (const pack of ["ocean", "shipment"]) {
    it(`is the same throughout dsl/${pack}`, async () => {
      const folder = await compileFolder(`dsl/${pack}`, { withSamples: true });
      const { program, scenarios, samples, files } = folder;
      const { default: config } = await import(`../../dsl/${pack}/waybill.config.js`);
      const release = { number: 1, program, versions: {}, linked: link(program) };
      for (const scenario of scenarios) {
        const cases = await casesAfter(scenario, { release, samples, config });
        for (const { verdict } of cases) expect(verdict, scenario.name).to.eql({ is: "same" });
        // These get messages from themselves by an index, from each other and from a schedule.
        const toPrint = /rolled container|nightly poll/.test(scenario.name) ? cases : [];
        for (const { recording, definitions } of toPrint) {
          const sources = files.map(({ text }) => `\ufeff${text}`);
          const written = await writeScenario(
            draftScenario(recording, definitions),
            release,
            sources,
          );
          expect(written.warnings, written.text).to.eql([]);
        }
      }
    });
  }

  it("prints a case that a schedule began, with each tick once", async () => {
    const pack = `${COMMON}
      schedule DAILY "0 2 * * *" in "UTC" { publish Ping(id: "J") }
      process P for JOB on failure hold {
        begin on Ping { set case.n += 1 }
        rule more on Ping { set case.n += 1 }
        rule stop on Stop { complete }
      }`;
    const { scenarios, release } = compiled(`${pack} scenario "s" { advance 3d }`);
    const [{ recording, definitions }] = await casesAfter(scenarios[0], { release });
    const { text } = await writeScenario(draftScenario(recording, definitions), release, [pack]);
    expect(text).to.include("\n  expect case.n == 3\n");
  });

  it("is the same where publishes between two cases had no end", async () => {
    const { scenarios, release } = compiled(`${COMMON}
      process P for JOB on failure hold {
        begin on Go { }
        rule back on Ping as p { publish Ping(id: code(p.ref), ref: case.id) }
        rule stop on Stop { complete }
      }
      scenario "s" { publish Go(id: "A")  publish Go(id: "B")  publish Ping(id: "A", ref: "B")  expect P is HELD }`);
    const cases = await casesAfter(scenarios[0], { release });
    expect(cases.map(({ verdict }) => verdict.is)).to.eql(["same", "same"]);
  });
});
