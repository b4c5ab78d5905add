import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../support/cli.js";

const MANUAL = readFileSync(join(ROOT, "docs/high-availability.md"), "utf8");

/** The manual's block that names this file in its first line. The test runs just what it says. */
export function recipeFile(name: string): string {
  const blocks = MANUAL.match(/(?<=^```\w+\n)[^`]*/gm);
  return blocks.find((block) => block.split("\n")[0].endsWith(` ${name}`));
}

export const [LIST_URL, HAPROXY_URL] = MANUAL.match(/(?<=^export DATABASE_URL=')[^']+/gm);
