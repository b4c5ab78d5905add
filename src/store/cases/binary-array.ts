/*
 * A column of values as one array parameter in PostgreSQL's binary format (`array_recv`). The
 * driver's text format would escape every quote of every JSON value, and PostgreSQL undo that.
 */

const ELEMENT_OIDS = { boolean: 16, bigint: 20, integer: 23, text: 25, json: 114 };

export type ColumnType = keyof typeof ELEMENT_OIDS;

/** JSON is given as its text. */
export type Cell = string | number | boolean | null;

const HEADER_BYTES = 20;
const SHORT_TEXT = 40;

export function binaryArray(type: ColumnType, rows: readonly Cell[][], column: number): Buffer {
  let room = HEADER_BYTES + rows.length * 12;
  for (const row of rows) {
    const cell = row[column];
    if (typeof cell === "string") room += cell.length * 3;
  }
  const buffer = Buffer.allocUnsafe(room);
  // One dimension, which may hold nulls, counted from 1.
  let at = 0;
  for (const word of [1, 1, ELEMENT_OIDS[type], rows.length, 1]) at = put(buffer, word, at);

  for (const row of rows) {
    const cell = row[column] ?? null;
    if (cell === null) {
      at = put(buffer, -1, at);
    } else if (typeof cell === "string") {
      const length = putText(buffer, cell, at + 4);
      at = put(buffer, length, at) + length;
    } else if (typeof cell === "boolean") {
      at = put(buffer, 1, at);
      buffer[at++] = Number(cell);
    } else if (type === "bigint") {
      at = put(buffer, 8, at);
      at = put(buffer, Math.floor(cell / 2 ** 32), at);
      at = put(buffer, cell % 2 ** 32, at);
    } else {
      at = put(buffer, cell, put(buffer, 4, at));
    }
  }
  return buffer.subarray(0, at);
}

function put(buffer: Buffer, word: number, at: number): number {
  buffer[at] = word >> 24;
  buffer[at + 1] = word >> 16;
  buffer[at + 2] = word >> 8;
  buffer[at + 3] = word;
  return at + 4;
}

/** Short ASCII, which is most cells, is quicker to copy here than through a native call. */
function putText(buffer: Buffer, text: string, at: number): number {
  if (text.length > SHORT_TEXT) return buffer.write(text, at);
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 127) return buffer.write(text, at);
    buffer[at + index] = code;
  }
  return text.length;
}
