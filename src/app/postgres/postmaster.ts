import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The process that the cluster's lock file names, which may have died since. */
export function recordedPostmaster(folder: string): number | undefined {
  const pid = Number.parseInt(readIfPresent(join(folder, "postmaster.pid")));
  return pid > 0 ? pid : undefined;
}

export function isPostgresRunning(pid: number): boolean {
  // A signal also reaches a killed process that nobody has reaped, as is usual in a container, and
  // a stranger who has been given the same id. Linux can tell those apart.
  if (existsSync("/proc/self/stat")) {
    return /^\d+ \(postgres\) [^ZX]/.test(readIfPresent(`/proc/${pid}/stat`));
  }
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function readIfPresent(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}
