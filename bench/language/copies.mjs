import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "../../dist/src/compiler/compile.js";

export const PACK = join(import.meta.dirname, "../../dsl/shipment");

const files = readdirSync(PACK, { recursive: true })
  .filter((path) => path.endsWith(".way"))
  .map((path) => ({ path, text: readFileSync(join(PACK, path), "utf8") }));
const pack = files.map(({ text }) => text).join("\n");
export const PACK_LINES = pack.split("\n").length;

/** Renamed copies of the shipment pack, one text each, with at least this many lines in all. */
export function copiesOfPack(lines) {
  const names = compile(files).program.definitions.map(({ name }) => name);
  const declaredName = new RegExp(String.raw`\b(${names.join("|")})\b`, "g");
  return Array.from({ length: Math.ceil(lines / PACK_LINES) }, (_, copy) =>
    pack.replace(declaredName, `$1_${copy}`).replace(/^scenario "/gm, `$&copy ${copy}: `),
  );
}
