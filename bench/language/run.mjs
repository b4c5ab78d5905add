// The compiler, decision tables and calendars. Each part is a script that prints JSON lines.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { printTable } from "../report.mjs";

for (const part of ["check", "prove", "evaluate", "calendars"]) {
  const output = execFileSync(process.execPath, [join(import.meta.dirname, `${part}.mjs`)], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  printTable(
    output
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
  console.log();
}
