import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

let root: string | undefined;

/** A private folder that holds `files`, by relative path. It is removed when the run ends. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  if (root === undefined) {
    const created = (root = mkdtempSync(join(tmpdir(), "waybill-test-")));
    process.once("exit", () => rmSync(created, { recursive: true, force: true }));
  }
  const folder = mkdtempSync(join(root, "folder-"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
