const TYPE_OIDS = { boolean: 16, bigint: 20, integer: 23, text: 25, json: 114, jsonb: 3802 };
const JSONB_VERSION = 1;

/** JSON is given as its text. */
export type RecordField = string | number | boolean | null;

/** PostgreSQL takes the parameter's word for a composite type, given any id that is not built in. */
const SOME_COMPOSITE_OID = 16_384;
const HEADER_BYTES = 20;
const SHORT_TEXT = 40;
const FIRST_BYTES = 1024;
/** A buffer that has grown past this is not kept for the next statement. */
const KEPT_BYTES = 1024 * 1024;

/**
 * Rows as one array of a composite type, in PostgreSQL's binary format (`array_recv` and
 * `record_recv`). The driver's text format would escape every quote of every JSON value twice.
 */
export class RecordArray {
  length = 0;
  private readonly oids: readonly number[];
  private buffer = Buffer.allocUnsafe(FIRST_BYTES);
  private end = HEADER_BYTES;

  constructor(types: readonly string[]) {
    this.oids = types.map((type) => {
      if (type in TYPE_OIDS) return TYPE_OIDS[type as keyof typeof TYPE_OIDS];
      throw new Error(`A commit writes ${Object.keys(TYPE_OIDS).join(", ")}, but not ${type}`);
    });
  }

  push(cells: readonly RecordField[]): void {
    const { oids, end: start } = this;
    const buffer = this.withRoomFor(cells);
    let at = start + 8;
    for (let index = 0; index < oids.length; index++) {
      const oid = oids[index] as number;
      const bytes = putCell(buffer, cells[index] ?? null, oid, at + 8);
      put(buffer, oid, at);
      put(buffer, bytes, at + 4);
      at += 8 + Math.max(bytes, 0);
    }
    put(buffer, at - start - 4, start);
    put(buffer, oids.length, start + 4);
    this.end = at;
    this.length++;
  }

  /** Valid until `clear`. The header says: one dimension, with no nulls, counted from 1. */
  parameter(): Buffer {
    const { buffer } = this;
    put(buffer, 1, 0);
    put(buffer, 0, 4);
    put(buffer, SOME_COMPOSITE_OID, 8);
    put(buffer, this.length, 12);
    put(buffer, 1, 16);
    return buffer.subarray(0, this.end);
  }

  clear(): void {
    this.length = 0;
    this.end = HEADER_BYTES;
    if (this.buffer.length > KEPT_BYTES) this.buffer = Buffer.allocUnsafe(FIRST_BYTES);
  }

  private withRoomFor(cells: readonly RecordField[]): Buffer {
    let most = 8 + this.oids.length * 16;
    for (const cell of cells) if (typeof cell === "string") most += cell.length * 3;
    if (this.end + most > this.buffer.length) {
      const larger = Buffer.allocUnsafe(this.end * 2 + most);
      this.buffer.copy(larger, 0, 0, this.end);
      this.buffer = larger;
    }
    return this.buffer;
  }
}

/** Gives the cell's length in bytes, which is -1 for null. */
function putCell(buffer: Buffer, cell: RecordField, oid: number, at: number): number {
  if (cell === null) return -1;
  if (typeof cell === "string") {
    if (oid !== TYPE_OIDS.jsonb) return putText(buffer, cell, at);
    buffer[at] = JSONB_VERSION;
    return 1 + putText(buffer, cell, at + 1);
  }
  if (typeof cell === "boolean") {
    buffer[at] = cell ? 1 : 0;
    return 1;
  }
  if (oid !== TYPE_OIDS.bigint) {
    put(buffer, cell, at);
    return 4;
  }
  const high = Math.floor(cell / 2 ** 32);
  put(buffer, high, at);
  put(buffer, (cell - high * 2 ** 32) | 0, at + 4);
  return 8;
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
