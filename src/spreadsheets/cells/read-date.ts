import { isDate } from "../../values/date.js";
import { type Notation, Unreadable } from "./notation.js";

const ORDERS = ["dmy", "mdy", "ymd"] as const;
type Order = (typeof ORDERS)[number];

const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const COMPACT = /^(\d{4})(\d\d)(\d\d)$/;
const ORDINAL = /(?<=\d)(?:st|nd|rd|th)\b/;
/** A year of two digits is one of the hundred from this, as in POSIX. */
const FIRST_SHORT_YEAR = 1969;

/** A canonical `Date`, from three parts in any order that the calendar allows. */
export function readDate(cell: string, { dates }: Notation): string {
  const text = cell.toLowerCase().replace(WEEKDAY, "").replace(ORDINAL, "");
  const parts = COMPACT.exec(text)?.slice(1) ?? text.split(/[\s,./年月日-]+/).filter(Boolean);
  const possible = parts.length === 3 ? ordersOf(parts) : [];
  const isSettled = dates !== undefined && possible.length > 1;
  const readings = (isSettled ? [dates] : possible).flatMap((order) => {
    const date = dateFrom(parts, order);
    return date === undefined ? [] : [{ order, date }];
  });
  const [first] = readings;
  if (!first) {
    const expected = isSettled ? `in the order ${dates}` : "such as 2030-01-31";
    throw new Unreadable(`is not a date ${expected}`);
  }
  if (readings.every(({ date }) => date === first.date)) return first.date;
  const choices = readings.map(({ order, date }) => `--dates ${order} for ${date}`);
  throw new Unreadable(`may be more than one date: give ${choices.join(", or ")}`);
}

/** The orders that the look of the parts leaves open. */
function ordersOf([first = "", second = ""]: string[]): readonly Order[] {
  if (/^\d{4}$/.test(first)) return ["ymd"];
  if (/^\D/.test(first)) return ["mdy"];
  return /^\D/.test(second) ? ["dmy"] : ORDERS;
}

function dateFrom(parts: string[], order: Order): string | undefined {
  const part = (letter: string) => parts[order.indexOf(letter)]!;
  const date = `${fullYear(part("y"))}-${monthNumber(part("m"))}-${part("d").padStart(2, "0")}`;
  return isDate(date) ? date : undefined;
}

function fullYear(year: string): string {
  if (!/^\d\d$/.test(year)) return year;
  return Number(`19${year}`) >= FIRST_SHORT_YEAR ? `19${year}` : `20${year}`;
}

function monthNumber(month: string): string {
  const named = month.length >= 3 ? MONTHS.findIndex((name) => name.startsWith(month)) + 1 : 0;
  return String(named || month).padStart(2, "0");
}
