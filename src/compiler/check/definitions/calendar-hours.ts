import type { CalendarRange } from "../../../../grammar/syntax/calendar.js";
import type { Expression } from "../../../../grammar/syntax/expression.js";
import type { Span } from "../../../../grammar/syntax/span.js";
import type { Calendar, DateRange, Hours } from "../../../ir/calendar.js";
import { dateToDay, dayToDate } from "../../../values/date.js";
import type { Reporter } from "../../reporter.js";
import { plainText } from "../expressions/literals.js";

/** In minutes from midnight. */
export interface OpenSpan {
  readonly start: number;
  readonly end: number;
  readonly written: Span;
}

export interface DatedHours extends DateRange {
  readonly hours: readonly OpenSpan[];
}

const TIME = /^([01]?\d|2[0-3]):([0-5]\d)$|^24:00$/;
/** Days and hours multiply, so without a limit a calendar could grow as the square of its text. */
const MOST_SPANS = 48;
const TOO_MANY = `a day can have at most ${MOST_SPANS} spans of hours`;

/** Those of one `open` that have no error. */
export function checkHours(ranges: readonly CalendarRange[], report: Reporter): OpenSpan[] {
  const extra = ranges[MOST_SPANS];
  if (extra) report.error("invalid-calendar", extra.span, TOO_MANY);
  return ranges.slice(0, MOST_SPANS).flatMap(({ from, to, span }) => {
    const start = checkTime(from, report);
    const end = to && checkTime(to, report);
    if (start !== undefined && !to) {
      const hint = 'write when they start and when they end: "08:00".."17:00"';
      report.error("invalid-calendar", span, "these hours have no end", hint);
    }
    if (start === undefined || end === undefined) return [];
    if (start < end) return { start, end, written: span };
    const hint = 'split hours that pass midnight: end at "24:00", and open the next day at "00:00"';
    report.error("invalid-calendar", span, "these hours must end after they start", hint);
    return [];
  });
}

function checkTime(node: Expression, report: Reporter): number | undefined {
  const match = TIME.exec(plainText(node) ?? "");
  if (match) return Number(match[1] ?? 24) * 60 + Number(match[2] ?? 0);
  const message = `${report.quote(node.span) ?? "this"} is not a time of day, such as "17:00"`;
  report.error("invalid-calendar", node.span, message);
  return undefined;
}

/** The hours of one day. A span with an error joins `blamed`, so that it is reported only once. */
export function joinHours(
  spans: readonly OpenSpan[],
  day: string,
  blamed: Set<OpenSpan>,
  report: Reporter,
): Hours {
  const kept: OpenSpan[] = [];
  for (const span of spans.toSorted((left, right) => left.written.start - right.written.start)) {
    if (blamed.has(span)) continue;
    const other = kept.find(({ start, end }) => start < span.end && span.start < end);
    if (!other && kept.length < MOST_SPANS) {
      kept.push(span);
      continue;
    }
    blamed.add(span);
    if (!other) {
      report.error("invalid-calendar", span.written, TOO_MANY);
      continue;
    }
    const cited = `${report.textOf(other.written)} (${report.cite(other.written)})`;
    const message =
      other === span
        ? `${day} is given these hours twice`
        : `on ${day}, these hours overlap ${cited}`;
    report.error("hours-overlap", span.written, message, "write them as one span");
  }
  return kept.sort((left, right) => left.start - right.start).map(({ start, end }) => [start, end]);
}

/** A date that several `open`s name has the hours of them all, as a weekday does. */
export function hoursByDate(
  dated: readonly DatedHours[],
  blamed: Set<OpenSpan>,
  report: Reporter,
): Calendar["dates"] {
  const changes = [
    ...dated.map((open) => ({ open, day: dateToDay(open.to) + 1, begins: false })),
    ...dated.map((open) => ({ open, day: dateToDay(open.from), begins: true })),
  ].sort((left, right) => left.day - right.day);
  const dates: Calendar["dates"][number][] = [];
  const current = new Set<DatedHours>();
  for (const [index, { open, day, begins }] of changes.entries()) {
    if (begins) current.add(open);
    else current.delete(open);
    const next = changes[index + 1]?.day ?? day;
    if (next === day || current.size === 0) continue;
    const from = dayToDate(day);
    const spans = [...current].flatMap(({ hours }) => hours);
    dates.push({ from, to: dayToDate(next - 1), hours: joinHours(spans, from, blamed, report) });
    for (const it of current) if (it.hours.every((span) => blamed.has(span))) current.delete(it);
  }
  return dates;
}
