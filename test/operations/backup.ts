import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { findBinaries } from "../../src/app/postgres/binaries.js";

function run(program: string, words: string[], input?: string): string {
  // The one beside the server, to which `initdb` may be only a link.
  const path = join(realpathSync(join(findBinaries(), "initdb")), "..", program);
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
