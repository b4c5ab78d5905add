import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

/** Installs the packages of bench/package.json, unless this one of them is already there. */
export function installPeer(name) {
  const cwd = import.meta.dirname;
  if (existsSync(join(cwd, "node_modules", name))) return;
  const options = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...options], { cwd, stdio: ["ignore", 2, 2] });
}
