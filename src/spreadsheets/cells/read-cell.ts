import { toCode } from "../../values/code.js";
import { parseExactJson } from "../../values/exact-json.js";
import { SCALAR_SCHEMAS } from "../../values/json-schema.js";
import type { Value } from "../../values/value.js";
import { type Notation, Unreadable } from "./notation.js";
import { readNumber } from "./read-number.js";
import { readDay, readDuration, readInstant } from "./read-time.js";
import type { CellKind } from "../row.js";
import type { Schema } from "../schema.js";

/** No number or date is longer, and the patterns that read them are spared what is. */
const LONGEST_SCALAR = 2000;
/** As Chinese and Japanese keyboards type them. Normalising all else would make 102 of 10². */
const FULL_WIDTH = /[！-～]+/g;
/** How exports keep a spreadsheet from dropping leading zeros. */
const QUOTED_FORMULA = /^="([^"]*)"$/;
/** What a spreadsheet leaves of a long number, or of a formula that failed. */
const RUINED_CODE = /^(?:\d(?:[.,]\d+)?E\+\d+|#(?:N\/A|NAME\?|(?:REF|VALUE|NUM|DIV\/0)!))$/;

const FAULTY_KINDS: Partial<Record<CellKind, string>> = {
  error: "is the error of a formula",
  rounded: "may have lost digits, as a spreadsheet keeps 15: format the column as text",
  uncalculated: "is a formula with no stored value: open the file in a spreadsheet, and save it",
  merged: "is merged with the cell to its left: give each column its own cell",
};

/** The canonical value of a cell that is not empty. Throws `Unreadable`. */
export function readCell(
  cell: string,
  kind: CellKind | undefined,
  schema: Schema,
  notation: Notation,
  spellCode = toCode,
): Value {
  // The reader puts this in place of bytes that it cannot decode.
  if (cell.includes("\uFFFD")) {
    throw new Unreadable(
      'is in another encoding: save the file as "CSV UTF-8", or give --encoding',
    );
  }
  if (kind && FAULTY_KINDS[kind]) throw new Unreadable(FAULTY_KINDS[kind]);
  const text = cell.trim();
  if (schema.type === "object" || schema.type === "array") return readJson(text, schema);
  if (schema.description === SCALAR_SCHEMAS.Code.description)
    return readCode(text, kind, spellCode);
  const isText = schema.type === "string" && !(schema.enum ?? schema.format ?? schema.pattern);
  if (isText) return cell.replace(QUOTED_FORMULA, "$1").replace(/\r\n?/g, "\n");

  if (text.length > LONGEST_SCALAR) throw new Unreadable("is too long for its field");
  return readScalar(
    text.replace(FULL_WIDTH, (run) => run.normalize("NFKC")),
    schema,
    kind === "number" ? { decimal: "point" } : notation,
  );
}

function readScalar(text: string, schema: Schema, notation: Notation): Value {
  if (schema.enum) return readMember(text, schema.enum);
  if (schema.type === "boolean") return readBool(text);
  if (schema.type === "integer") return readInt(text, notation);
  if (schema.format === "date") return readDay(text, notation);
  if (schema.format === "date-time") return readInstant(text, notation);
  return schema.format === "duration" ? readDuration(text) : readNumber(text, notation);
}

function readCode(text: string, kind: CellKind | undefined, spellCode: typeof toCode): string {
  const code = spellCode(text.replace(QUOTED_FORMULA, "$1"));
  if (kind !== "date" && !RUINED_CODE.test(code)) return code;
  throw new Unreadable("is what a spreadsheet made of a code: format the column as text");
}

/** Less lenient than with headings, since `A-` is not the grade `A`. */
function readMember(text: string, members: readonly string[]): string {
  if (members.includes(text)) return text;
  const typed = text
    .normalize()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
  const [only, other] = members.filter((member) => member.toLowerCase() === typed);
  if (only !== undefined && other === undefined) return only;
  throw new Unreadable(`is not one of ${members.join(", ")}`);
}

function readBool(text: string): boolean {
  if (/^(?:true|yes|t|y|1)$/i.test(text)) return true;
  if (/^(?:false|no|f|n|0)$/i.test(text)) return false;
  throw new Unreadable("is not true or false");
}

function readInt(text: string, notation: Notation): number {
  const digits = readNumber(text, notation);
  if (!digits.includes(".") && Number.isSafeInteger(Number(digits))) return Number(digits);
  throw new Unreadable(`is not a whole number within ±${Number.MAX_SAFE_INTEGER}`);
}

function readJson(text: string, { type }: Schema): Value {
  try {
    return parseExactJson(text) as Value;
  } catch (error) {
    const example = type === "array" ? 'a list, such as ["a", "b"]' : 'a record, such as {"a": 1}';
    throw new Unreadable(`is not the JSON of ${example} (${(error as Error).message})`);
  }
}
