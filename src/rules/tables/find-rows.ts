import { setImmediate as nextTurn } from "node:timers/promises";
import { lookUpParameters } from "../../ir/reference-table.js";
import { Refusal } from "../../values/refusal.js";
import { BEYOND_ASCII } from "../../values/text.js";
import type { Fields, Value } from "../../values/value.js";
import type { LinkedProgram } from "../linked-program.js";
import type { TableIndex } from "./table-index.js";

const ROWS_IN_A_TURN = 5000;
const MOST_WORDS = 20;

/** The places of the rows that hold all the words, from 0. */
export async function searchRows(rows: readonly Fields[], search: string): Promise<number[]> {
  const words = plain(search).split(/\s+/).filter(Boolean);
  if (words.length === 0) return [...rows.keys()];
  if (words.length > MOST_WORDS) {
    throw new Refusal("LIMIT_EXCEEDED", `a search may have at most ${MOST_WORDS} words`, [
      "search",
    ]);
  }
  const found: number[] = [];
  for (const [at, row] of rows.entries()) {
    const text = plain(textOf(row));
    if (words.every((word) => text.includes(word))) found.push(at);
    if ((at + 1) % ROWS_IN_A_TURN === 0) await nextTurn();
  }
  return found;
}

function textOf(value: Value): string {
  return typeof value === "object"
    ? Object.values(value ?? {})
        .map(textOf)
        .join(" ")
    : String(value);
}

function plain(text: string): string {
  const lower = text.toLowerCase();
  if (!BEYOND_ASCII.test(lower)) return lower;
  return lower.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("đ", "d");
}

/** A look-up whose values have yet to be decoded. Throws a `Refusal`. */
export function lookUpFromOutside(
  linked: LinkedProgram,
  index: TableIndex,
  given: unknown,
  now: number,
): { number: number; values: Fields } | null {
  const fields = lookUpParameters(index.table);
  const names = fields.map(({ name }) => name);
  if (!Array.isArray(given) || given.length !== names.length) {
    const message = `values: ${index.table.name} takes a list of ${names.length}, for ${names.join(", ")}`;
    throw new Refusal("BAD_USER_INPUT", message, ["values"]);
  }
  const named = Object.fromEntries(names.map((name, at) => [name, given[at] as unknown]));
  const decoded = linked.decode({ kind: "struct", fields }, named, now) as Fields;
  const at = index.find(names.map((name) => decoded[name]!));
  return at < 0 ? null : { number: at + 1, values: index.rows[at]! };
}
