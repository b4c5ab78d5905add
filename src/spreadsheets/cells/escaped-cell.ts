import type { Value } from "../../values/value.js";

/*
 * A spreadsheet takes a cell that begins with an apostrophe for text. So an export writes `'=A1` for
 * text that could be a formula. What no plain cell can say, such as an empty text, it writes as an
 * apostrophe and then JSON: `'""`, or `'null`.
 */

const FORMULA_START = String.raw`\s*[-=+@－＝＋＠]`;
const BEGINS_FORMULA = new RegExp(String.raw`^(?:[\t\r]|${FORMULA_START})`);
/** A spreadsheet that expects another separator begins a new cell after any of these. */
const HIDES_FORMULA = new RegExp(String.raw`[;\t\r\n][" ]*[-=+@－＝＋＠]`);

export function mayBeFormula(cell: string): boolean {
  return BEGINS_FORMULA.test(cell) || HIDES_FORMULA.test(cell);
}

/** Undefined if the cell is not escaped. */
export function readEscaped(cell: string): Value | undefined {
  if (!cell.startsWith("'")) return undefined;
  const rest = cell.slice(1);
  if (BEGINS_FORMULA.test(rest)) return rest;
  if (rest !== "null" && !rest.startsWith('"')) return undefined;
  try {
    return JSON.parse(rest) as Value;
  } catch {
    return undefined;
  }
}

/** With no sign at which a spreadsheet might cut it, or that the reader takes for a wrong encoding. */
export function jsonInCell(value: Value): string {
  return JSON.stringify(value).replace(/[;\uFFFD]/g, spellOut);
}

export function spellOut(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
