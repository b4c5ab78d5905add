import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/cli.js";

const FENCED = /^```(\w*)\n(.*?)^```\n/gms;

/** The paths of the pages in a folder, at any depth. */
export function pagesIn(folder: string) {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name));
}

export const readPage = (path: string) => readFileSync(join(ROOT, path), "utf8");

export const proseOf = (page: string) => page.replace(FENCED, "");

export function blocksOf(page: string) {
  return Array.from(page.matchAll(FENCED), ([, language, code]) => ({ language, code }));
}
