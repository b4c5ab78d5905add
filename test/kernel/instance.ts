import { Simulation } from "../../src/authoring/simulation.js";
import { link } from "../../src/rules/link.js";
import { releaseOf } from "../support/random/walk.js";
import type { AttemptEnd, Command } from "../../src/kernel/commands.js";

export const HOUR = 3_600_000;

export const program = (body, { rules = "", types = "", skill = "Do(n: Int) -> Int" } = {}) => `
  case C key k { k: Text  n: Int = 0  seen: [Text] = [] }
  message Go for C { k: Text }
  message Ping for C { k: Text, ref: Int = 0 }
  role R { owner "lead"  reads *  writes n, seen }
  skill ${skill} { executor code  timeout 1d  attempts 1 }
  skill Undo(n: Int) { executor code }
  ${types}
  workflow W() for C owner R on failure hold { outcome DONE  ${body}  complete DONE }
  process P for C on failure hold { begin on Go { start W() }  ${rules}  rule done on W.DONE { complete } }`;

/** One instance of the first program, whose attempts stay open until `finish` ends them. */
export function begin(text, stored = (program) => program, prepare = (_world) => {}) {
  const program = stored(releaseOf(text).program);
  const release = { number: 1, program, versions: {}, linked: link(program) };
  const world = new Simulation(release, { serve: () => () => {} });
  prepare(world);
  const { case: subject } = world.publish({ message: "Go", id: "go", payload: { k: "k" } });
  const [processId] = subject.state.tables.processes.keys();
  const tasksOf = (step) => [...subject.rows.tasks.values()].filter((task) => task.step === step);
  let sent = 0;
  const settled = (result) => (world.advance(), result);
  return {
    world,
    subject,
    processId,
    tasksOf,
    facts: () => subject.state.case.facts,
    state: () => subject.rows.processes.get(processId).state,
    ping: (more = {}, ref = 0) =>
      settled(
        world.publish({ message: "Ping", id: `p${++sent}`, payload: { k: "k", ref }, ...more }),
      ),
    execute: (command) => settled(world.execute(subject, { reason: "a test", ...command })),
    finish(step, result, end: AttemptEnd = { state: "SUCCEEDED", result }) {
      const attempt = [...world.running.values()].find(
        ({ taskId }) => subject.rows.tasks.get(taskId).step === step,
      );
      return settled(world.end(attempt, end));
    },
    migrate(next, more = {}) {
      const toRelease = world.releases.current.number + 1;
      world.deploy(releaseOf(next, toRelease));
      const command: Command = {
        kind: "migrate",
        processId,
        toRelease,
        renames: [],
        results: [],
        reason: "why",
        actor: "ops",
      };
      return settled(world.execute(subject, { ...command, ...more }).migration);
    },
  };
}

export const codes = (notes) => notes.map(({ code, step }) => `${code} ${step}`);
export const WAIT = `wait w = Ping { after 9h { fail "late" } }`;
