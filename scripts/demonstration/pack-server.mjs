import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const WAYBILL = "dist/src/cli/main.js";

/** Runs `waybill dev` on a copy of a pack and on a throwaway database. */
export function serveCopyOf(source) {
  const [pack, data] = ["pack", "data"].map((name) =>
    mkdtempSync(join(tmpdir(), `waybill-${name}-`)),
  );
  cpSync(source, pack, { recursive: true });
  const words = [WAYBILL, "dev", pack, "--data", data, "--port", "0", "--json"];
  const { DATABASE_URL: _, ...env } = process.env;
  const server = spawn(process.execPath, words, { env, stdio: ["ignore", "pipe", "pipe"] });
  const stopped = once(server, "exit");
  return {
    ready: readyLineOf(server).then((app) => ({ ...app, pack })),
    /** Ctrl-C reaches the server too, and a second signal would cut its draining short. */
    async stop(isInterrupted) {
      await Promise.race([stopped, sleep(isInterrupted ? 2000 : 0)]);
      server.kill();
      await stopped;
      for (const folder of [pack, data]) rmSync(folder, { recursive: true, force: true });
    },
  };
}

async function readyLineOf(server) {
  let opening = "";
  const keep = (chunk) => (opening += chunk);
  server.stderr.on("data", keep);
  const { value: ready } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  if (ready === undefined) throw new Error(`Waybill did not start.\n${opening}`);
  // What it has said so far is the list of what it deployed.
  server.stderr.off("data", keep).pipe(process.stderr);
  return JSON.parse(ready);
}

export function verify({ databaseUrl }) {
  console.log("$ waybill db verify");
  const env = { ...process.env, DATABASE_URL: databaseUrl };
  execFileSync(process.execPath, [WAYBILL, "db", "verify"], { env, stdio: "inherit" });
}
