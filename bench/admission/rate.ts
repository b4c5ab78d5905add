import { ok } from "node:assert";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { mostInAnyPeriod } from "../../test/support/most-in-any-period.js";
import type { Installation } from "../installation/install.js";
import { printTable } from "../report.mjs";
import { call, claim } from "./calls.js";

const RATE = 50;

/** Three workers and an external one share `rate 50 per 1s`. Halfway, the busiest worker is killed. */
export async function rate({ serve, connect }: Installation, { seconds }) {
  const folder = mkdtempSync(join(tmpdir(), "waybill-rate-"));
  const files = [1, 2, 3].map((number) => join(folder, `${number}`));
  const client = await connect(await serve("api"));
  const workers = await Promise.all(files.map((file) => serve("worker", { STARTS_FILE: file })));
  const startsIn = (file) =>
    readFileSync(file, { encoding: "utf8", flag: "a+" }).split("\n").filter(Boolean).map(Number);
  await call(client, RATE * (2 * seconds + 10), (index) => ({
    skill: index % 4 === 0 ? "PacedOutside" : "Paced",
  }));
  const outside: number[] = [];
  const [from, half, to] = [1, 1 + seconds, 1 + 2 * seconds].map((s) => Date.now() + s * 1000);
  const claiming = (async () => {
    while (Date.now() < to) {
      outside.push(...(await claim(client, "PacedOutside", 10, 1)).map(() => Date.now()));
    }
  })();
  await sleep(half - Date.now());
  const counts = files.map((file) => startsIn(file).length);
  process.kill(workers[counts.indexOf(Math.max(...counts))].pid, "SIGKILL");
  await claiming;
  const all = [...files.flatMap(startsIn), ...outside];
  rmSync(folder, { recursive: true });
  const row = (when, start, end) => {
    const within = (times) => times.filter((time) => time >= start && time < end);
    return {
      when,
      "most in any second": mostInAnyPeriod(within(all), 1000),
      "% of the rate used": (100 * within(all).length) / (RATE * seconds),
      "of them external": within(outside).length,
    };
  };
  printTable([row("before the kill", from, half), row("after it", half, to)]);
  ok(mostInAnyPeriod(all, 1000) <= RATE, "a second had more starts than the rate allows");
}
