const ELEMENT_OIDS = { boolean: 16, bigint: 20, integer: 23, text: 25, json: 114 };

export type ColumnType = keyof typeof ELEMENT_OIDS;

/** JSON is given as its text. */
export type Cell = string | number | boolean | null;

const HEADER_BYTES = 20;
const SHORT_TEXT = 40;
const FIRST_BYTES = 256;
/** A buffer that has grown past this is not kept for the next statement. */
const KEPT_BYTES = 1024 * 1024;

/**
 * A column of values as one array parameter in PostgreSQL's binary format (`array_recv`). The
 * driver's text format would escape every quote of every JSON value, and PostgreSQL undo that.
 */
export class BinaryArray {
  length = 0;
  private buffer = Buffer.allocUnsafe(FIRST_BYTES);
  private end = HEADER_BYTES;

  constructor(private readonly type: ColumnType) {}

  push(cell: Cell): void {
    this.length++;
    this.reserve(typeof cell === "string" ? 4 + cell.length * 3 : 12);
    const { buffer, end } = this;
    let bytes = 0;
    if (typeof cell === "string") {
      bytes = putText(buffer, cell, end + 4);
    } else if (typeof cell === "boolean") {
      buffer[end + 4] = cell ? 1 : 0;
      bytes = 1;
    } else if (cell !== null && this.type === "bigint") {
      const high = Math.floor(cell / 2 ** 32);
      put(buffer, high, end + 4);
      put(buffer, (cell - high * 2 ** 32) | 0, end + 8);
      bytes = 8;
    } else if (cell !== null) {
      put(buffer, cell, end + 4);
      bytes = 4;
    }
    put(buffer, cell === null ? -1 : bytes, end);
    this.end = end + 4 + bytes;
  }

  /** Valid until `clear`. The header says: one dimension, which may hold nulls, counted from 1. */
  parameter(): Buffer {
    const { buffer } = this;
    put(buffer, 1, 0);
    put(buffer, 1, 4);
    put(buffer, ELEMENT_OIDS[this.type], 8);
    put(buffer, this.length, 12);
    put(buffer, 1, 16);
    return buffer.subarray(0, this.end);
  }

  clear(): void {
    this.length = 0;
    this.end = HEADER_BYTES;
    if (this.buffer.length > KEPT_BYTES) this.buffer = Buffer.allocUnsafe(FIRST_BYTES);
  }

  private reserve(bytes: number): void {
    if (this.end + bytes <= this.buffer.length) return;
    const larger = Buffer.allocUnsafe(this.end * 2 + bytes);
    this.buffer.copy(larger, 0, 0, this.end);
    this.buffer = larger;
  }
}

export function pushRow(columns: readonly BinaryArray[], cells: readonly Cell[]): void {
  for (let index = 0; index < columns.length; index++) columns[index]?.push(cells[index] ?? null);
}

function put(buffer: Buffer, word: number, at: number): void {
  buffer[at] = word >> 24;
  buffer[at + 1] = word >> 16;
  buffer[at + 2] = word >> 8;
  buffer[at + 3] = word;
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
