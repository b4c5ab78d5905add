import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "../../dist/src/compiler/compile.js";

export const PACK = join(import.meta.dirname, "../../dsl/shipment");

const files = readdirSync(PACK, { recursive: true })
  .filter((path) => path.endsWith(".way"))
  .map((path) => ({ path, text: readFileSync(join(PACK, path), "utf8") }));
export const linesOf = (texts) => texts.join("\n").split("\n").length;
export const PACK_LINES = linesOf(files.map(({ text }) => text));

/**
 * Renamed copies of the shipment pack's definitions, one text each, with at least this many lines in
 * all. Scenarios are left out: the steps that they name would be in every copy.
 */
export function copiesOfPack(lines) {
  const names = compile(files).sources.map(({ name }) => name);
  const declaredName = new RegExp(String.raw`\b(${names.join("|")})\b`, "g");
  const texts = files.map(({ text }) => text).filter((text) => !/^scenario /m.test(text));
  return Array.from({ length: Math.ceil(lines / linesOf(texts)) }, (_, copy) =>
    texts.join("\n").replace(declaredName, `$1_${copy}`),
  );
}
