import type { Value } from "../../values/value.js";
import { jsonInCell, mayBeFormula } from "../cells/escaped-cell.js";

export const NEGATIVE_NUMBER = /^-\d+(?:\.\d+)?$/;

export function csvLine(cells: readonly string[]): string {
  const quoted = (cell: string) =>
    /[",;|\t\r\n]|^\s|\s$/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return `${cells.map(quoted).join(",")}\n`;
}

/** A cell for people to read, which no spreadsheet takes for a formula. */
export function inertCell(value: Value): string {
  if (value === null) return "";
  if (typeof value === "object") return jsonInCell(value);
  const text = String(value);
  if (NEGATIVE_NUMBER.test(text)) return text;
  return [text, `'${text}`].find((it) => !mayBeFormula(it)) ?? `'${jsonInCell(text)}`;
}
