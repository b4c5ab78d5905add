// `npm run torture:failover [-- FAULTS]`
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { printFigures, printVerdict } from "../verdicts.js";
import { blindChecks, CHECKS } from "./checks.js";
import { FAULTS } from "./faults.js";
import { torture } from "./torture.js";

const faultCount = Number(process.argv[2] ?? 20);
if (!Number.isInteger(faultCount) || faultCount < 1) {
  throw new Error("The number of faults must be a whole number, 1 or more");
}
if (process.env.TORTURE_FOLDER) await runAndJudge(process.env.TORTURE_FOLDER);
else runInNamespaces();

/** Nothing there can reach another network, and every process ends when the first one does. */
function runInNamespaces(): void {
  const folder = mkdtempSync(join(tmpdir(), "waybill-failover-"));
  const isRoot = process.getuid() === 0;
  const namespaces = ["--net", "--pid", "--mount-proc", "--kill-child"];
  if (!isRoot) namespaces.unshift("--map-root-user");
  // A shell comes first, since Node would not reap the orphans of a killed machine.
  const command = ["sh", "-c", '"$@"; exit', "sh", process.execPath, ...process.execArgv];
  const { status, error } = spawnSync(
    "setpriv",
    ["--pdeathsig=KILL", "unshare", ...namespaces, ...command, ...process.argv.slice(1)],
    {
      stdio: "inherit",
      env: { ...process.env, TORTURE_FOLDER: folder, TORTURE_IS_ROOT: isRoot ? "yes" : "" },
    },
  );
  if (error) console.error(`It needs Linux's namespaces, and util-linux: ${error.message}`);
  if (status === 0) rmSync(folder, { recursive: true });
  else console.error(`The cluster's files and logs are in ${folder}`);
  process.exitCode = status ?? 1;
}

async function runAndJudge(folder: string): Promise<void> {
  const run = await torture(faultCount, folder, console.error);
  const secondsOf = (field) =>
    Object.keys(FAULTS).map((kind) => [
      `  ${kind}`,
      run.faults.flatMap((it) => (it.kind === kind ? it[field].toFixed(1) : [])).join(" "),
    ]);
  printFigures([
    ["seconds", Math.round(process.uptime())],
    ["bookings", run.stored.bookings.length],
    ["messages answered", run.told.dispatchIds.length],
    ["decisions answered", run.told.approvedIds.length],
    ["mails", run.mails.length],
    ["ticks", run.stored.ticks.length],
    ["events for each subscriber", run.stored.events.length],
    ["seconds until there was a new primary", ""],
    ...secondsOf("promotedSeconds"),
    ["seconds from then until work had resumed", ""],
    ...secondsOf("resumedSeconds"),
  ]);
  for (const [name, check] of Object.entries(CHECKS)) printVerdict(name, [...check(run)]);
  printVerdict("the checks notice harm", [...blindChecks(run)]);
  process.exit();
}
