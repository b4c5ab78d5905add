import { createReadStream } from "node:fs";
import { readLimits } from "../../app/limit-settings.js";
import { SetupError } from "../../app/setup-error.js";
import type { LoadCounts } from "../../runtime/tables/load-table.js";
import type { SpreadsheetOptions } from "../../spreadsheets/options.js";
import { limitName } from "../../values/limits.js";
import { createApiClient } from "../api-client.js";
import { type ChangeOptions, LOAD_FIELDS, printLoad } from "./describe-load.js";

const LOAD = `mutation ($table: String!, $file: TableFile!, $expectedVersion: Int, $dryRun: Boolean,
    $allowEmpty: Boolean, $reason: String) {
  load: loadTableFile(table: $table, file: $file, expectedVersion: $expectedVersion, dryRun: $dryRun,
    allowEmpty: $allowEmpty, reason: $reason) { ${LOAD_FIELDS} }
}`;

type Options = ChangeOptions & SpreadsheetOptions & { allowEmpty?: boolean };

/** The server reads the file, so that one run names all its bad rows, whatever is wrong with them. */
export async function run(table: string, path: string, options: Options): Promise<void> {
  const { json: _, expectedVersion, dryRun, allowEmpty, reason, ...reading } = options;
  const api = createApiClient();
  const file = { ...reading, base64: (await readBounded(path)).toString("base64") };
  const variables = { table, expectedVersion, dryRun, allowEmpty, reason, file };
  const { load } = await api<{ load: LoadCounts }>(LOAD, JSON.stringify(variables));
  printLoad(table, load, options);
}

export async function readBounded(path: string): Promise<Buffer> {
  // Base64 takes four bytes for every three.
  const most = Math.floor(readLimits().tableBytes * 0.75);
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
    chunks.push(chunk as Buffer);
    bytes += (chunk as Buffer).length;
    if (bytes <= most) continue;
    throw new SetupError(
      `${path} has over ${most} bytes, three quarters of ${limitName("tableBytes")}`,
    );
  }
  return Buffer.concat(chunks);
}
