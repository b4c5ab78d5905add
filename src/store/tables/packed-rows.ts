import { createHash } from "node:crypto";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGunzip, createGzip } from "node:zlib";
import type { Fields } from "../../values/value.js";

/*
 * A version is only ever read whole, so its rows are one value: gzip of lines, each of which is a
 * JSON list of rows. Going a line at a time, a process stays responsive and never holds all the text.
 */
const ROWS_IN_A_LINE = 500;

export interface PackedRows {
  readonly content: Buffer;
  readonly sha256: string;
}

export async function packRows(rows: readonly Fields[]): Promise<PackedRows> {
  function* lines() {
    for (let first = 0; first < rows.length; first += ROWS_IN_A_LINE) {
      yield `${JSON.stringify(rows.slice(first, first + ROWS_IN_A_LINE))}\n`;
    }
  }
  const content = await buffer(Readable.from(lines()).pipe(createGzip()));
  return { content, sha256: createHash("sha256").update(content).digest("hex") };
}

export async function unpackRows(content: Buffer): Promise<Fields[]> {
  const rows: Fields[] = [];
  for await (const line of createInterface(createGunzip().end(content))) {
    rows.push(...(JSON.parse(line) as Fields[]));
  }
  return rows;
}
