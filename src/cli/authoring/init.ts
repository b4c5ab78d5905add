import { constants } from "node:fs";
import { copyFile, mkdir, readdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { SetupError } from "../../app/setup-error.js";
import { type OutputOptions, printResult } from "../terminal/output.js";

const TEMPLATE = join(
  createRequire(import.meta.url).resolve("waybill/package.json"),
  "../template",
);
const IGNORE = ".gitignore";

export async function run(dir: string, options: OutputOptions): Promise<void> {
  await mkdir(dir, { recursive: true });
  const present = await readdir(dir);
  // npm publishes no file called .gitignore, so the template's has no dot.
  const files = (await readdir(TEMPLATE))
    .map((source) => ({ source, name: source === "gitignore" ? IGNORE : source }))
    .filter(({ name }) => name !== IGNORE || !present.includes(IGNORE));
  const names = files.map(({ name }) => name);
  const taken = [...names, "waybill.config.mjs"].filter((name) => present.includes(name));
  if (taken.length > 0) {
    throw new SetupError(`${dir} already has ${taken.join(", ")}, so nothing was written.`);
  }

  for (const { source, name } of files) {
    await copyFile(join(TEMPLATE, source), join(dir, name), constants.COPYFILE_EXCL);
  }
  if (!names.includes(IGNORE)) console.error(`Your ${IGNORE} is as it was. Add .waybill/ to it.`);
  const next = `In ${dir === "." ? "this folder" : dir}, try \`waybill test\` and then \`waybill dev\`.`;
  printResult(options, { written: names }, `Wrote ${names.join(", ")}.\n${next}`);
}
