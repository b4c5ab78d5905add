import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

export const OLDEST_POSTGRES = 15;

/** Debian installs each major version under here, off the PATH. */
const DEBIAN_VERSIONS = "/usr/lib/postgresql";

/**
 * The folder that holds `initdb` and `postgres`. Data made by one major version can be read by no
 * other, so an existing cluster asks for its own.
 */
export function findBinaries(wantedMajor?: number): string | undefined {
  return candidateFolders().find((folder) => {
    if (!existsSync(join(folder, "initdb"))) return false;
    const major = Number(/\d+/.exec(outputOf(join(folder, "postgres"), "--version"))?.[0]);
    return wantedMajor === undefined ? major >= OLDEST_POSTGRES : major === wantedMajor;
  });
}

function candidateFolders(): string[] {
  const debianVersions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  return [
    ...(process.env.PATH ?? "").split(delimiter),
    outputOf("pg_config", "--bindir"),
    ...debianVersions.toReversed().map((version) => join(DEBIAN_VERSIONS, version, "bin")),
  ].filter((folder) => folder !== "");
}

function outputOf(command: string, argument: string): string {
  const { status, stdout } = spawnSync(command, [argument], { encoding: "utf8" });
  return status === 0 ? stdout.trim() : "";
}
