import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../../../test/support/cli.js";

/**
 * The folder of a copy of dsl/ocean, which goes when the process exits. It lacks only the
 * terminal's `rate`, which would allow five containers a second.
 */
export function copyOcean(): string {
  const folder = mkdtempSync(join(tmpdir(), "waybill-ocean-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  cpSync(join(ROOT, "dsl/ocean"), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
  const work = join(folder, "work.way");
  writeFileSync(work, readFileSync(work, "utf8").replace(/^ *rate .* shared TERMINAL\n/gm, ""));
  return folder;
}
