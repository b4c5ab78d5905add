import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { readLimits } from "../../app/limit-settings.js";
import { importDmn, mostModelBytes } from "../../authoring/dmn/import-dmn.js";
import type { OutputOptions } from "../terminal/output.js";

export async function run(file: string, { json }: OutputOptions): Promise<void> {
  const limits = readLimits();
  // One byte beyond the limit is enough to refuse the file.
  const bytes = await buffer(createReadStream(file, { end: mostModelBytes(limits) }));
  const imported = importDmn(bytes, limits);
  process.stdout.write(json ? `${JSON.stringify(imported)}\n` : imported.text);
  for (const { severity, line, place, message } of json ? [] : imported.remarks) {
    console.error(`${file}:${line}: ${severity}: ${place}: ${message}`);
  }
  if (imported.remarks.some(({ severity }) => severity === "error")) process.exitCode = 1;
}
