// What other processes use, as Linux tells it.
import { readdirSync, readFileSync } from "node:fs";

const MS_PER_TICK = 10;

function statusOf(pid: number | string) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  // Its own time and that of its children which have ended.
  const ticks = fields.slice(11, 15).reduce((sum, part) => sum + Number(part), 0);
  return { parent: Number(fields[1]), cpuMs: ticks * MS_PER_TICK };
}

/** The processor time that a process has had so far. */
export function cpuMs(pid: number): number {
  return statusOf(pid).cpuMs;
}

/** Adds up a figure over all processes of a PostgreSQL server, given one of its backends. */
function sumOverDatabase(backend: number, figureOf: (pid: number) => number): number {
  const postmaster = statusOf(backend).parent;
  let total = figureOf(postmaster);
  for (const pid of readdirSync("/proc").filter(Number)) {
    try {
      if (statusOf(pid).parent === postmaster) total += figureOf(Number(pid));
    } catch (error) {
      const hasEnded = ["ENOENT", "ESRCH"].includes(error.code);
      if (!hasEnded) throw error;
    }
  }
  return total;
}

export function databaseCpuMs(backend: number): number {
  return sumOverDatabase(backend, cpuMs);
}

/** Proportional set sizes, in which a page that processes share counts once. */
export function databaseMemoryMb(backend: number) {
  const sum = (line: RegExp) =>
    sumOverDatabase(backend, (pid) => {
      const found = line.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"));
      return Number(found?.[1] ?? 0) / 1024;
    });
  return { all: sum(/^Pss:\s*(\d+)/m), private: sum(/^Pss_Anon:\s*(\d+)/m) };
}

/** Its resident memory: now, or the most that it has ever had. */
export function memoryMb(pid: number, when: "now" | "peak" = "now"): number {
  const line = when === "now" ? /VmRSS:\s*(\d+)/ : /VmHWM:\s*(\d+)/;
  return Number(line.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}
