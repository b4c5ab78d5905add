import { Temporal } from "temporal-polyfill";
import { isDate } from "../../values/date.js";
import { parseDuration } from "../../values/duration.js";
import { msToInstant, parseInstant } from "../../values/instant.js";
import { Refusal } from "../../values/refusal.js";
import { quote } from "../../values/text.js";
import { type Notation, Unreadable } from "./notation.js";
import { readDate } from "./read-date.js";

const TIME = new RegExp(
  String.raw`(?:,?\s|T)(?<hour>\d\d?):(?<minute>\d\d)(?<seconds>:\d\d(?:[.,]\d+)?)?\s?(?<half>[AP]M)?` +
    String.raw`\s?(?<utc>Z|UTC|GMT)?(?:(?<sign>[+-])(?<hours>\d\d?):?(?<minutes>\d\d)?)?$`,
  "i",
);
const MIDNIGHT = /^00:00[:.,0]*$/;

/** A day alone is its midnight, as it is in a spreadsheet. */
function split(cell: string, notation: Notation) {
  const match = TIME.exec(cell);
  const date = readDate(cell.slice(0, match?.index), notation);
  const { hour = "0", minute = "00", seconds = "", half, ...zone } = match?.groups ?? {};
  if (half && Number(hour) > 12) throw new Unreadable("has no valid time of day");
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  const time = `${String(hours).padStart(2, "0")}:${minute}${seconds}`;
  const offset = zone.sign
    ? `${zone.sign}${zone.hours!.padStart(2, "0")}:${zone.minutes ?? "00"}`
    : zone.utc && "Z";
  return { date, time, offset };
}

export function readDay(cell: string, notation: Notation): string {
  if (isDate(cell)) return cell;
  const { date, time } = split(cell, notation);
  if (!MIDNIGHT.test(time)) throw new Unreadable("has a time of day, and the field is a Date");
  return date;
}

export function readInstant(cell: string, notation: Notation): string {
  const { date, time, offset } = split(cell, notation);
  const instant = parseInstant(`${date}T${time}${offset ?? "Z"}`);
  if (instant === undefined) throw new Unreadable("has no valid time of day");
  if (offset) return instant;
  const { zone } = notation;
  if (zone === undefined) {
    throw new Unreadable("has no offset: give a zone, such as --zone Asia/Ho_Chi_Minh");
  }
  const local = Temporal.PlainDateTime.from(instant.slice(0, -1));
  try {
    return msToInstant(local.toZonedDateTime(zone, { disambiguation: "reject" }).epochMilliseconds);
  } catch {
    throw new Unreadable(`comes twice or never in ${zone}, as the clocks change: add its offset`);
  }
}

export function requireZone(zone: string): void {
  try {
    Temporal.Now.zonedDateTimeISO(zone);
  } catch {
    const message = `--zone ${quote(zone)} is no zone, such as Asia/Ho_Chi_Minh, UTC or +07:00`;
    throw new Refusal("BAD_USER_INPUT", message);
  }
}

/** ISO 8601, or a spreadsheet's `36:30:00`. `36:30` is left out, since it may be minutes. */
export function readDuration(cell: string): string {
  const duration = parseDuration(cell.replace(/^(-?)(\d+):([0-5]\d):([0-5]\d)$/, "$1PT$2H$3M$4S"));
  if (duration !== undefined) return duration;
  throw new Unreadable("is not a duration such as P1DT12H30M or 36:30:00");
}
