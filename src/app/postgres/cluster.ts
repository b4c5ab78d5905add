import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { SetupError } from "../setup-error.js";
import { findBinaries, OLDEST_POSTGRES } from "./binaries.js";

export const SUPERUSER = "waybill";

/** A cluster's files, and what it takes to run PostgreSQL's programs on them. */
export interface Cluster {
  folder: string;
  binaries: string;
  /** Set only under root, as whom PostgreSQL refuses to run. */
  account?: { uid: number; gid: number };
}

/** The cluster in `folder`, which is made if it is new. */
export async function prepareCluster(folder: string): Promise<Cluster> {
  if (!fs.existsSync(folder)) await createCluster(folder);
  const major = Number(fs.readFileSync(join(folder, "PG_VERSION"), "utf8"));
  return { folder, binaries: requireBinaries(major), account: accountFor(folder) };
}

/** Runs one of PostgreSQL's programs on the cluster, with its output in `logFile(cluster)`. */
export function runProgram(
  cluster: Cluster,
  program: "initdb" | "postgres",
  options: string[],
  environment: Record<string, string> = {},
): ChildProcess {
  const log = fs.openSync(logFile(cluster), "w", 0o600);
  const folder = fs.openSync(cluster.folder, "r");
  // Another account may be barred from the folders above the cluster, such as /root. An inherited
  // descriptor leads straight to it, so nobody's permissions need loosening.
  const path = cluster.account ? "/proc/self/fd/3" : cluster.folder;
  try {
    return spawn(join(cluster.binaries, program), ["-D", path, ...options], {
      ...cluster.account,
      cwd: "/",
      env: { PATH: process.env.PATH, LC_ALL: "C", TZ: "UTC", ...environment },
      stdio: ["ignore", log, log, folder],
      // Out of the terminal's process group, so that Ctrl-C lets the workers drain first.
      detached: true,
    });
  } finally {
    fs.closeSync(log);
    fs.closeSync(folder);
  }
}

export function failure(cluster: Cluster, what: string): SetupError {
  return new SetupError(`${what}:\n${fs.readFileSync(logFile(cluster), "utf8").trim()}`);
}

function logFile(cluster: Cluster): string {
  return `${cluster.folder}.log`;
}

/** Built aside and then renamed, so that a crash never leaves half a cluster in `folder`. */
async function createCluster(folder: string): Promise<void> {
  const binaries = requireBinaries();
  fs.mkdirSync(dirname(folder), { recursive: true });
  const temporary = fs.mkdtempSync(`${folder}-draft-`);
  const cluster = { folder: temporary, binaries, account: accountFor(temporary) };
  try {
    const options = ["-U", SUPERUSER, "--auth=trust", "--encoding=UTF8", "--locale=C"];
    const [status] = await once(runProgram(cluster, "initdb", options), "exit");
    if (status !== 0) throw failure(cluster, `PostgreSQL could not be set up in ${folder}`);
    if (!fs.existsSync(folder)) fs.renameSync(temporary, folder);
  } finally {
    fs.rmSync(temporary, { recursive: true, force: true });
    fs.rmSync(logFile(cluster), { force: true });
  }
}

function requireBinaries(major?: number): string {
  const binaries = findBinaries(major);
  if (binaries) return binaries;
  throw new SetupError(
    `PostgreSQL ${major ?? `${OLDEST_POSTGRES} or later`} was not found. Install it ` +
      "(apt-get install postgresql, or brew install postgresql), or set DATABASE_URL.",
  );
}

/** Under root, the account that owns the cluster. One that root owns is handed over first. */
function accountFor(folder: string): Cluster["account"] {
  if (process.getuid?.() !== 0) return undefined;
  if (fs.statSync(folder).uid === 0) {
    const user = spawnSync("id", ["postgres"]).status === 0 ? "postgres" : "nobody";
    execFileSync("chown", ["-R", `${user}:`, folder]);
  }
  const { uid, gid } = fs.statSync(folder);
  return { uid, gid };
}
