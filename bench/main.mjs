// Runs each bench/NAME/run.mjs or run.ts in turn. Usage: npm run bench -- [NAME]... [OPTION]...
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

const FIRST = ["workflows", "freight"];

const scriptOf = (name) =>
  ["run.mjs", "run.ts"].map((file) => join(import.meta.dirname, name, file)).find(existsSync);

const available = [...new Set([...FIRST, ...readdirSync(import.meta.dirname)])].filter(scriptOf);
const given = process.argv.slice(2);
const firstOption = given.findIndex((word) => word.startsWith("-"));
const options = firstOption === -1 ? [] : given.splice(firstOption);

if (given.some((name) => !available.includes(name)) || (options.length > 0 && given.length !== 1)) {
  console.error(`Name any of ${available.join(", ")}; or one of them, followed by its options.`);
  process.exit(2);
}

for (const name of given.length > 0 ? given : available) {
  console.log(`\n## ${name}\n`);
  const script = scriptOf(name);
  const loader = script.endsWith(".ts") ? ["--import=tsx/esm"] : [];
  const { status } = spawnSync(process.execPath, [...loader, script, ...options], {
    cwd: join(import.meta.dirname, ".."),
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
