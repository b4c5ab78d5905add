// Loads UN/LOCODE as it is published, and again without the rows that the refusal names.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { start } from "../../dist/src/app/index.js";

const ROOT = join(import.meta.dirname, "../..");
const SOURCE = join(ROOT, "../shared/data/unlocode/code-list-2015-1.csv.gz");
const OPTIONS = ["--encoding=latin1", "--columns=-,country,code,name,-,-,-,-,-,-,-,-", "--json"];

if (!existsSync(SOURCE)) {
  console.error("Skipped: ../shared/data/unlocode is absent.");
  process.exit(0);
}

const dir = mkdtempSync(join(tmpdir(), "waybill-tables-"));
const pack = "table Place key country, code { country: Code, code: Code, name: Text }";
writeFileSync(join(dir, "places.way"), pack);
const app = await start({ dir, port: 0 });

async function load(lines) {
  const file = join(dir, "places.csv");
  writeFileSync(file, lines.join("\n"), "latin1");
  const words = [join(ROOT, "dist/src/cli/main.js"), "table", "load", "Place", file, ...OPTIONS];
  const env = { WAYBILL_URL: app.url, WAYBILL_KEY: app.key };
  const began = performance.now();
  const ended = await promisify(execFile)(process.execPath, words, { env }).catch((it) => it);
  const seconds = Number(((performance.now() - began) / 1000).toFixed(1));
  return { output: ended.stdout + ended.stderr, seconds };
}

try {
  const lines = gunzipSync(readFileSync(SOURCE)).toString("latin1").split("\n");
  const refusal = await load(lines);
  const named = refusal.output.matchAll(/(?:row|rows \d+ and) (\d+):/g);
  const bad = new Set([...named].map(([, row]) => row - 1));
  const loaded = await load(lines.filter((_, at) => !bad.has(at)));
  assert.match(loaded.output, /"version": ?1/);
  const { rows } = await app.table("Place");
  assert.equal(rows.find((it) => it.country === "SE" && it.code === "GOT").name, "Göteborg");
  const times = { refusalS: refusal.seconds, loadS: loaded.seconds };
  console.log(JSON.stringify({ dropped: bad.size, rows: rows.length, ...times }));
} finally {
  await app.stop();
  rmSync(dir, { recursive: true });
}
