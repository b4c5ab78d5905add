// `npm run torture [-- SEED]`
import { randomInt } from "node:crypto";
import { mochaHooks } from "../support/postgres.js";
import { CHECKS } from "./checks.js";
import { FAULTS } from "./faults.js";
import { figuresOf, recoveriesOf, type Recovery, secondsUp } from "./figures.js";
import { LONG } from "./plans.js";
import { torture } from "./torture.js";
import { printFigures, printVerdict } from "./verdicts.js";

const RECOVERY_SECONDS = 15;
const WORKERS = LONG.lanes.filter(({ victim }) => typeof victim === "number").length;

const seed = process.argv[2] === undefined ? randomInt(2 ** 30) : Number(process.argv[2]);
if (!Number.isSafeInteger(seed)) throw new Error("The seed must be a whole number");
// A signal's own ending would leave the processes running, and the database on the disk.
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => void mochaHooks.afterAll().finally(() => process.exit(1)));
}
console.log(`Seed ${seed}`);

const run = await torture(LONG, seed, console.error);
const timed = recoveriesOf(run, run.timedKills);
const kills = run.faults.filter(({ killedAt }) => killedAt);
const amidFaults = recoveriesOf(run, kills);
const whileUp = (recovery: Recovery) => secondsUp(run, recovery, WORKERS);
const figures = {
  seconds: Math.round(process.uptime()),
  faults: run.faults.length,
  ...Object.fromEntries(
    Object.keys(FAULTS).map((kind) => [
      `  ${kind}`,
      run.faults.filter((fault) => fault.kind === kind).length,
    ]),
  ),
  ...figuresOf(run),
  "seconds until a dead worker's tasks ran again": listed(timed.map(({ seconds }) => seconds)),
  "  the same amid other faults": listed(amidFaults.map(({ seconds }) => seconds)),
  "  of those, with PostgreSQL and a worker up": listed(amidFaults.map(whileUp)),
};
printFigures(Object.entries(figures));
for (const [name, check] of Object.entries(CHECKS)) printVerdict(name, [...check(run)]);
printVerdict(`a dead worker's tasks run again within ${RECOVERY_SECONDS} s of uptime`, [
  ...(timed.length === 0 ? ["No kill cost an attempt, so nothing was measured"] : []),
  ...[...timed, ...amidFaults].filter((it) => whileUp(it) > RECOVERY_SECONDS).map(storyOf),
]);

function listed(seconds: number[]): string {
  return seconds
    .toSorted((one, other) => one - other)
    .map((each) => each.toFixed(1))
    .join(" ");
}

/** With the other faults of that time, in seconds from the kill. */
function storyOf({ seconds, killedAt, step }: Recovery): string {
  const since = (at: number) => ((at - killedAt) / 1000).toFixed(1);
  const others = run.faults
    .filter(({ kind }) => !kind.startsWith("commit cut"))
    .filter(({ beganAt, endedAt }) => endedAt > killedAt && beganAt < killedAt + seconds * 1000)
    .map((it) => `${it.kind} ${it.victim ?? ""} ${since(it.beganAt)} to ${since(it.endedAt)}`);
  return `${seconds} s for ${step}, amid: ${others.join("; ")}`;
}
