import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { programFolder } from "../support/postgres.js";

function run(program: string, words: string[], input?: string): string {
  const path = join(programFolder(), program);
  const options = { input, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const { status, stdout, stderr } = spawnSync(path, words, options);
  if (status !== 0) throw new Error(`${program} failed: ${stderr}`);
  return stdout;
}

export function dump(url: string, ...options: string[]): string {
  return run("pg_dump", ["--no-owner", ...options, url]);
}

export function restore(url: string, sql: string): void {
  run(
    "psql",
    ["--quiet", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--single-transaction", "--file=-", url],
    sql,
  );
}
