// `npm run torture [-- SEED]`
import { randomInt } from "node:crypto";
import { mochaHooks } from "../support/postgres.js";
import { CHECKS } from "./checks.js";
import { FAULTS } from "./faults.js";
import { figuresOf, recoverySeconds } from "./figures.js";
import { LONG } from "./plans.js";
import { torture } from "./torture.js";

const RECOVERY_SECONDS = 15;

const seed = process.argv[2] === undefined ? randomInt(2 ** 30) : Number(process.argv[2]);
if (!Number.isSafeInteger(seed)) throw new Error("The seed must be a whole number");
// A signal's own ending would leave the processes running, and the database on the disk.
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => void mochaHooks.afterAll().finally(() => process.exit(1)));
}
console.log(`Seed ${seed}`);

const run = await torture(LONG, seed, console.error);
const timed = recoverySeconds(run, run.timedKills);
const kills = run.faults.filter(({ killedAt }) => killedAt);
const amidFaults = recoverySeconds(run, kills);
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
  "seconds until a dead worker's tasks ran again": listed(timed),
  "  the same amid other faults": listed(amidFaults),
};
for (const [name, figure] of Object.entries(figures)) console.log(`${name.padEnd(48)}${figure}`);

console.log();
for (const [name, check] of Object.entries(CHECKS)) printVerdict(name, [...check(run)]);
printVerdict(`a dead worker's tasks run again within ${RECOVERY_SECONDS} s`, [
  ...(timed.length === 0 ? ["No kill cost an attempt, so nothing was measured"] : []),
  ...timed.filter((seconds) => seconds > RECOVERY_SECONDS).map((seconds) => `${seconds} s`),
]);

function listed(seconds: number[]): string {
  return seconds
    .toSorted((one, other) => one - other)
    .map((each) => each.toFixed(1))
    .join(" ");
}

function printVerdict(name: string, findings: string[]): void {
  console.log(findings.length === 0 ? `ok      ${name}` : `FAILED  ${name} (${findings.length})`);
  for (const finding of findings.slice(0, 10)) console.log(`        ${finding}`);
  if (findings.length > 0) process.exitCode = 1;
}
