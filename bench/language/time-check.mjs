import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "../report.mjs";

const MAIN = join(import.meta.dirname, "../../dist/src/cli/main.js");
const RUNS = 3;

/** The median milliseconds that `waybill check` takes as a whole process. It must find no error. */
export function timeCheck(dir) {
  const runs = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    execFileSync(process.execPath, [MAIN, "check", dir], {
      stdio: ["ignore", "ignore", "inherit"],
    });
    return performance.now() - start;
  });
  return Math.round(median(runs));
}

export function timeCheckOfTexts(texts) {
  const dir = mkdtempSync(join(tmpdir(), "waybill-bench-"));
  try {
    texts.forEach((text, index) => writeFileSync(join(dir, `${index}.way`), text));
    return timeCheck(dir);
  } finally {
    rmSync(dir, { recursive: true });
  }
}
