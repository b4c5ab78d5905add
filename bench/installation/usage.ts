// What other processes use, as Linux tells it.
import { readFileSync } from "node:fs";

const MS_PER_TICK = 10;

/** The processor time that a process has had so far. */
export function cpuMs(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  const [user, system] = fields.slice(11, 13).map(Number);
  return (user + system) * MS_PER_TICK;
}

/** Its resident memory: now, or the most that it has ever had. */
export function memoryMb(pid: number, when: "now" | "peak" = "now"): number {
  const line = when === "now" ? /VmRSS:\s*(\d+)/ : /VmHWM:\s*(\d+)/;
  return Number(line.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}
