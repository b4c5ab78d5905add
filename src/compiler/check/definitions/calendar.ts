import type { CalendarClause, CalendarRange } from "../../../../grammar/syntax/calendar.js";
import type { Expression } from "../../../../grammar/syntax/expression.js";
import type { Name } from "../../../../grammar/syntax/span.js";
import type { Calendar, DateRange } from "../../../ir/calendar.js";
import { OpenDays } from "../../../rules/calendars/open-days.js";
import { isDate } from "../../../values/date.js";
import type { Reporter } from "../../reporter.js";
import type { CatalogueEntry } from "../catalogue.js";
import { plainText } from "../expressions/literals.js";
import type { Checker } from "../scope.js";
import { noteTable, type Unit } from "../unit.js";
import { checkZone } from "../zone.js";
import { checkHours, type DatedHours, hoursByDate, joinHours } from "./calendar-hours.js";
import type { OpenSpan } from "./calendar-hours.js";
import { writtenOut } from "./named-constant.js";

const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

export function checkCalendar(
  { name, node, unit }: CatalogueEntry<"calendar">,
  checker: Checker,
): Calendar {
  const { report } = checker;
  const errors = report.errorCount;
  const zone = checkZone(node.zone, checker);
  const week = WEEKDAYS.map((): OpenSpan[] => []);
  const dated: DatedHours[] = [];
  const closed: DateRange[] = [];
  for (const clause of node.clauses.map((it) => withConstants(it, checker))) {
    if (clause.kind === "closed") {
      for (const range of clause.days) closed.push(...checkClosed(range, unit, checker));
      continue;
    }
    const hours = checkOpenHours(clause, report);
    for (const range of clause.days) {
      if (range.from.kind === "name") {
        for (const weekday of checkWeekdays(range, report)) week[weekday]!.push(...hours);
      } else {
        for (const dates of checkDates(range, report)) dated.push({ ...dates, hours });
      }
    }
  }
  const closedBy = checker.catalogue
    .all("table")
    .filter((table) => unit.tables.has(table.name))
    .map((table) => ({ table: table.name, field: table.node.key[0]!.text }))
    .sort((one, other) => (one.table < other.table ? -1 : 1));
  const blamed = new Set<OpenSpan>();
  const calendar: Calendar = {
    kind: "calendar",
    name,
    zone,
    week: week.map((spans, weekday) => joinHours(spans, WEEKDAYS[weekday]!, blamed, report)),
    dates: hoursByDate(dated, blamed, report),
    closed,
    ...(closedBy.length > 0 && { closedBy }),
  };
  if (report.errorCount === errors && !new OpenDays(calendar).isEverOpen) {
    const hint = 'give it hours on a day that is not closed: `open mon..fri "08:00".."17:00"`';
    report.error("never-open", node.name.span, `${name} is never open`, hint);
  }
  unit.faulty ||= report.errorCount > errors;
  return calendar;
}

/** The grammar takes any name for a day, so hours that begin with a constant are found here. */
function withConstants(clause: CalendarClause, checker: Checker): CalendarClause {
  const write = (end: Expression) =>
    end.kind === "name" && WEEKDAYS.includes(end.name.text) ? end : writtenOut(end, checker);
  const [days, hours] = [clause.days, clause.hours].map((ranges) =>
    ranges.map(({ from, to, span }) => ({ from: write(from), to: to && write(to), span })),
  ) as [CalendarRange[], CalendarRange[]];
  const first = days.findIndex(({ from }, at) => at > 0 && plainText(from)?.includes(":"));
  if (clause.kind === "open" && first > 0) hours.unshift(...days.splice(first));
  return { ...clause, days, hours };
}

function checkOpenHours({ days, hours, span }: CalendarClause, report: Reporter): OpenSpan[] {
  if (hours.length === 0) {
    const hint = 'write the days and then the hours: `open mon..fri "08:00".."17:00"`';
    const lacks = plainText(days[0]!.from)?.includes(":") ? "days" : "hours";
    report.error("invalid-calendar", span, `this \`open\` has no ${lacks}`, hint);
  }
  return checkHours(hours, report);
}

/** A table gives no dates yet, and is noted in the unit. */
function checkClosed(range: CalendarRange, unit: Unit, checker: Checker): DateRange[] {
  const { report } = checker;
  const { from, span } = range;
  if (from.kind !== "name") return checkDates(range, report);
  if (WEEKDAYS.includes(from.name.text)) {
    const hint = "leave it out: a weekday is closed unless an `open` gives it hours";
    report.error("invalid-calendar", span, "`closed` takes dates, and not weekdays", hint);
  } else if (range.to) {
    report.error("invalid-calendar", span, "a table cannot begin a range of dates");
  } else {
    checkClosingTable(from.name, unit, checker);
  }
  return [];
}

function checkClosingTable(name: Name, unit: Unit, { catalogue, report }: Checker): void {
  const table = catalogue.find(name, "table");
  if (!table) return;
  const { key, ranges } = table.node;
  const type = key.length === 1 ? table.slots.get(key[0]!.text)?.field.type : undefined;
  if (type?.kind === "Date" && ranges.length === 0) {
    return noteTable(unit, table.name, { span: name.span, isByCalendar: true });
  }
  const message = "`closed` takes a table whose key is one Date, and that has no range";
  const hint = `declare it like \`table ${table.name} key day { day: Date }\``;
  report.error("invalid-calendar", name.span, message, hint);
}

/** From 0 for Monday. A range may run over the end of the week, as `sun..thu` does. */
function checkWeekdays({ from, to }: CalendarRange, report: Reporter): number[] {
  const first = checkWeekday(from, report);
  const last = to ? checkWeekday(to, report) : first;
  if (first < 0 || last < 0) return [];
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, index) => (first + index) % 7);
}

function checkWeekday({ span }: Expression, report: Reporter): number {
  const written = report.sourceOf(span);
  if (WEEKDAYS.includes(written)) return WEEKDAYS.indexOf(written);
  report.probeAt({ text: written })?.offer(WEEKDAYS.map((name) => ({ name, kind: "keyword" })));
  const short = written.slice(0, 3).toLowerCase();
  const hint = WEEKDAYS.includes(short) ? report.meant(short) : `they are ${WEEKDAYS.join(", ")}`;
  report.error("invalid-calendar", span, `${report.quote(span) ?? "this"} is not a weekday`, hint);
  return -1;
}

/** The range, or nothing if it has an error. */
function checkDates(range: CalendarRange, report: Reporter): DateRange[] {
  const from = checkDate(range.from, report);
  const to = range.to ? checkDate(range.to, report) : from;
  if (!from || !to) return [];
  if (from <= to) return [{ from, to }];
  report.error("invalid-calendar", range.span, "these dates end before they start");
  return [];
}

function checkDate(node: Expression, report: Reporter): string | undefined {
  const date = plainText(node);
  if (date !== undefined && isDate(date)) return date;
  const message = `${report.quote(node.span) ?? "this"} is not a date, such as "2030-01-31"`;
  report.error("invalid-calendar", node.span, message);
  return undefined;
}
