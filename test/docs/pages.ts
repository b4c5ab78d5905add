import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/cli.js";

const FENCED = /^```(\w*)\n(.*?)^```\n/gms;

export const readPage = (path: string) => readFileSync(join(ROOT, path), "utf8");

export const proseOf = (page: string) => page.replace(FENCED, "");

export function blocksOf(page: string) {
  return Array.from(page.matchAll(FENCED), ([, language, code]) => ({ language, code }));
}
