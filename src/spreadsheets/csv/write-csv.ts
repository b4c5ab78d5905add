import { equal } from "../../values/equal.js";
import { fieldOf } from "../../values/fields.js";
import type { Field } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";
import { jsonInCell, mayBeFormula, readEscaped, spellOut } from "../cells/escaped-cell.js";
import { Unreadable } from "../cells/notation.js";
import { readCell } from "../cells/read-cell.js";
import { readHeader } from "../header.js";
import { laterHeaders } from "../later-header.js";
import { faultOfShape } from "../read-records.js";
import { type RecordSchema, resolve, type Schema } from "../schema.js";
import { csvLine, NEGATIVE_NUMBER } from "./csv-line.js";

/**
 * Writes CSV in which no cell can be a formula, and which reads back to the same records with no
 * options. Each cell is the plainest that the reader itself is found to take for its value.
 */
export function csvWriter({ schema }: RecordSchema, fields: readonly Field[]) {
  const names = fields.map(({ name }) => name);
  const header = readHeader(names, schema, []);
  const asHeader = laterHeaders(header, schema, []);
  const schemas = names.map((name) => resolve(schema.properties![name]!, schema));

  function line(record: Fields): string {
    const values = names.map((name) => fieldOf(record, name));
    const cells = values.map((value, at) => cellOf(value, fields[at]!, schemas[at]!));
    const isMistaken = asHeader(cells) || faultOfShape(cells, header) || cells.join("") === "";
    return csvLine(isMistaken ? cells.map((cell, at) => disguised(values[at]!) ?? cell) : cells);
  }
  return { header: csvLine(names), line };
}

function cellOf(value: Value, field: Field, schema: Schema): string {
  if (value === null) return (field.default ?? null) === null ? "" : "'null";
  if (typeof value === "object") return jsonInCell(value);
  if (typeof value !== "string") return String(value);
  const isNumber = schema.pattern !== undefined && NEGATIVE_NUMBER.test(value);
  // As a Decimal, 1.250 might be read as 1250, and 1.2500 cannot.
  const spellings = [value, `${value}0`, `'${value}`];
  const plain = spellings.find(
    (it) => (isNumber || !mayBeFormula(it)) && readsAs(it, value, schema),
  );
  return plain ?? `'${jsonInCell(value)}`;
}

function readsAs(cell: string, value: Value, schema: Schema): boolean {
  if (cell.trim() === "") return false;
  try {
    const escaped = readEscaped(cell);
    return equal(escaped === undefined ? readCell(cell, undefined, schema, {}) : escaped, value);
  } catch (error) {
    if (error instanceof Unreadable) return false;
    throw error;
  }
}

/** For a row that would be taken for a header, for totals or for an empty line. */
function disguised(value: Value): string | undefined {
  if (value === null) return "'null";
  if (typeof value !== "string") return undefined;
  return `'${jsonInCell(value).replace(/(?<=^")[^"\\]/, spellOut)}`;
}
