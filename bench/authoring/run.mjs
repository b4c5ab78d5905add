// How long an author waits: whole commands, from the start of Node to its exit.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compile } from "../../dist/src/compiler/compile.js";
import { median, printTable } from "../report.mjs";

const MAIN = join(import.meta.dirname, "../../dist/src/cli/main.js");
const PACK = join(import.meta.dirname, "../../dsl/shipment");
const SCENARIOS = 1000;

function measure(command, words, runs, goalMs) {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    // It throws if a scenario fails.
    execFileSync(process.execPath, words, { stdio: "ignore" });
    return performance.now() - start;
  });
  return { command, "median ms": median(times), "least ms": Math.min(...times), "goal ms": goalMs };
}

/** The shipment pack with its real handlers, and its scenarios over and over up to the count. */
function writePack(dir) {
  cpSync(PACK, dir, { recursive: true });
  const files = readdirSync(PACK)
    .filter((path) => path.endsWith(".way"))
    .map((path) => ({ path, text: readFileSync(join(PACK, path), "utf8") }));
  const { scenarios } = compile(files);
  const copies = Array.from({ length: SCENARIOS - scenarios.length }, (_, index) => {
    const { lines } = scenarios[index % scenarios.length];
    return `scenario "copy ${index}" {\n${lines.map(({ text }) => `  ${text}\n`).join("")}}\n`;
  });
  writeFileSync(join(dir, "copies.way"), copies.join("\n"));
}

const dir = mkdtempSync(join(tmpdir(), "waybill-bench-"));
try {
  writePack(dir);
  printTable([
    measure("node alone", ["--eval", ""], 9, ""),
    measure("waybill --help", [MAIN, "--help"], 9, 150),
    measure("waybill test, the shipment pack", [MAIN, "test", PACK], 3, ""),
    measure("waybill test, 1,000 scenarios", [MAIN, "test", dir], 3, 3000),
  ]);
} finally {
  rmSync(dir, { recursive: true });
}
