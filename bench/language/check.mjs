// `waybill check` of the shipment pack, and of 20,000 lines made of renamed copies of it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "../../dist/src/compiler/compile.js";
import { timeCheck, timeCheckOfTexts } from "./time-check.mjs";

const PACK = join(import.meta.dirname, "../../dsl/shipment");
const LINES = 20_000;

const files = readdirSync(PACK, { recursive: true })
  .filter((path) => path.endsWith(".way"))
  .map((path) => ({ path, text: readFileSync(join(PACK, path), "utf8") }));
const pack = files.map(({ text }) => text).join("\n");
const lines = pack.split("\n").length;

const names = compile(files).program.definitions.map(({ name }) => name);
const declaredName = new RegExp(String.raw`\b(${names.join("|")})\b`, "g");
const copies = Array.from({ length: Math.ceil(LINES / lines) }, (_, copy) =>
  pack.replace(declaredName, `$1_${copy}`).replace(/^scenario "/gm, `$&copy ${copy}: `),
);

console.log(JSON.stringify({ check: "dsl/shipment", lines, ms: timeCheck(PACK) }));
console.log(
  JSON.stringify({
    check: "copies of it",
    lines: lines * copies.length,
    ms: timeCheckOfTexts(copies),
  }),
);
