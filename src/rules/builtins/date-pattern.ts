import type { Temporal } from "temporal-polyfill";
import { lazy } from "../../values/per-type.js";
import { quote } from "../../values/text.js";
import { EvaluationError } from "../evaluation-error.js";

/** A piece of a Unicode date pattern (UTS 35): plain text, or what writes a field. */
export type PatternPart = string | ((time: Temporal.ZonedDateTime) => string);

type Field = (time: Temporal.ZonedDateTime, width: number) => string;

const LONGEST_PATTERN = 1000;
const WIDEST_FIELD = 9;
/** Text in quotes, a run of one letter, or anything else. */
const PIECE = /''|'((?:[^']|'')*)('?)|([A-Za-z])\3*|[^A-Za-z']+/g;

const padded = (number: number, width: number) => String(number).padStart(width, "0");
const yearIn = (year: number, width: number) => padded(width === 2 ? year % 100 : year, width);

/** The English names of the months of 2001, or of its first days: it began on a Monday. */
function names(field: "month" | "weekday") {
  const all = lazy(() => {
    const format = new Intl.DateTimeFormat("en", { [field]: "long", timeZone: "UTC" });
    return Array.from({ length: 12 }, (_, index) =>
      format.format(field === "month" ? Date.UTC(2001, index) : Date.UTC(2001, 0, index + 1)),
    );
  });
  return (number: number, width: number) =>
    all()[number - 1]!.slice(0, [3, 3, 3, Infinity, 1][width - 1] ?? 2);
}

const monthName = names("month");
const weekdayName = names("weekday");
const month: Field = (time, width) => (width < 3 ? padded : monthName)(time.month, width);

const offset: Field = (time, width) => {
  const text = time.offset.slice(0, 6);
  if (width === 1) return text.replace(/:00$|:/, "");
  return width % 2 === 0 ? text.replace(":", "") : text;
};
const offsetOrZ: Field = (time, width) =>
  time.offsetNanoseconds === 0 ? "Z" : offset(time, width);

const DATE_FIELDS: Readonly<Record<string, Field>> = {
  y: (time, width) => yearIn(time.year, width),
  Y: (time, width) => yearIn(time.yearOfWeek!, width),
  Q: (time, width) => {
    const quarter = Math.ceil(time.month / 3);
    if (width === 4) return `${["1st", "2nd", "3rd", "4th"][quarter - 1]} quarter`;
    return width === 3 ? `Q${quarter}` : padded(quarter, width === 2 ? 2 : 1);
  },
  M: month,
  L: month,
  w: (time, width) => padded(time.weekOfYear!, width),
  d: (time, width) => padded(time.day, width),
  D: (time, width) => padded(time.dayOfYear, width),
  E: (time, width) => weekdayName(time.dayOfWeek, width),
};

const TIME_FIELDS: Readonly<Record<string, Field>> = {
  a: (time) => (time.hour < 12 ? "AM" : "PM"),
  H: (time, width) => padded(time.hour, width),
  h: (time, width) => padded(time.hour % 12 || 12, width),
  K: (time, width) => padded(time.hour % 12, width),
  k: (time, width) => padded(time.hour || 24, width),
  m: (time, width) => padded(time.minute, width),
  s: (time, width) => padded(time.second, width),
  S: (time, width) => padded(time.millisecond, 3).padEnd(width, "0").slice(0, width),
  X: offsetOrZ,
  x: offset,
  Z: (time, width) => {
    if (width === 4) return `GMT${time.offsetNanoseconds === 0 ? "" : offset(time, 3)}`;
    return width < 4 ? offset(time, 2) : offsetOrZ(time, 3);
  },
  V: (time) => time.timeZoneId,
};

export function parsePattern(pattern: string, hasTime: boolean): PatternPart[] {
  const refuse = (reason: string): never => {
    throw new EvaluationError(`${quote(pattern)} is not a valid date pattern: ${reason}`);
  };
  if (pattern.length > LONGEST_PATTERN) refuse(`it has more than ${LONGEST_PATTERN} characters`);
  const letters = new Set<string>();
  const parts = Array.from(pattern.matchAll(PIECE), (piece): PatternPart => {
    const [text, quoted, closing, letter] = piece;
    if (closing === "") refuse("a quote is not closed. For an apostrophe, write two");
    if (letter === undefined) return (quoted ?? text).replaceAll("''", "'");
    letters.add(letter);
    const field = DATE_FIELDS[letter] ?? TIME_FIELDS[letter];
    if (!field || text.length > WIDEST_FIELD) return refuse(unknownField(text));
    if (!hasTime && letter in TIME_FIELDS) {
      const advice =
        letter === "m" ? "The month is `MM`" : "Use `formatInstant`, or put it in quotes";
      refuse(`\`${text}\` is part of a time, which a date does not have. ${advice}`);
    }
    return (time) => field(time, text.length);
  });
  // Other tools write a date as `DD/MM/YYYY`, which here would be right on only some days.
  if (letters.has("Y") && !letters.has("w")) {
    refuse("`Y` is the year of a week, and needs `w`. The year is `yyyy`");
  }
  if (letters.has("D") && (letters.has("M") || letters.has("L"))) {
    refuse("`D` is the day of the year. The day of the month is `dd`");
  }
  return parts;
}

function unknownField(text: string): string {
  const advice = /^[zvO]/.test(text)
    ? "For the zone, write `VV` or `XXX`"
    : "Put words in single quotes, as in `dd/MM 'at' HH:mm`";
  return `\`${text.slice(0, WIDEST_FIELD + 1)}\` is not a field that Waybill writes. ${advice}`;
}
