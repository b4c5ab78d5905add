import { spawnSync } from "node:child_process";

/** The commit that `dir` is checked out at, if it is in a git repository. */
export function gitCommit(dir: string): string | undefined {
  const { status, stdout } = spawnSync("git", ["rev-parse", "--verify", "HEAD"], {
    cwd: dir,
    encoding: "utf8",
  });
  return status === 0 ? stdout.trim() : undefined;
}
