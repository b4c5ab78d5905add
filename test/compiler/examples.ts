import { readdirSync, readFileSync } from "node:fs";

export function readPack(name: string) {
  const folder = new URL(`../../dsl/${name}/`, import.meta.url);
  return readdirSync(folder)
    .filter((path) => path.endsWith(".way"))
    .map((path) => ({ path, text: readFileSync(new URL(path, folder), "utf8") }));
}
