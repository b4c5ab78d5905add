import { dateToDay, dayToDate } from "../../values/date.js";
import { durationToMs, msToDuration } from "../../values/duration.js";
import { instantToMs } from "../../values/instant.js";
import type { Value } from "../../values/value.js";
import { toInstant } from "../arithmetic.js";
import type { WorkingCalendar } from "../calendars/working-calendar.js";
import { EvaluationError } from "../evaluation-error.js";
import { asInt, asText } from "../expect.js";
import type { Meter } from "../meter.js";

type CalendarFunction = (
  calendar: WorkingCalendar,
  first: Value,
  second: Value,
  meter: Meter,
) => Value;

const timeOf = (instant: Value) => instantToMs(asText(instant));
const dayOf = (date: Value) => dateToDay(asText(date));

export const CALENDAR_FUNCTIONS = {
  addWorkingTime: (calendar, instant, duration, meter) => {
    const time = calendar.addTime(timeOf(instant), durationToMs(asText(duration)), meter);
    return toInstant(time ?? ranOut(calendar.name));
  },
  workingTime: (calendar, from, to, meter) =>
    msToDuration(calendar.timeBetween(timeOf(from), timeOf(to), meter)),
  addWorkingDays: (calendar, date, count) =>
    dayToDate(calendar.addDays(dayOf(date), asInt(count)) ?? ranOut(calendar.name)),
  workingDays: (calendar, from, to) => calendar.daysBetween(dayOf(from), dayOf(to)),
  isOpen: (calendar, instant) => calendar.isOpen(timeOf(instant)),
} satisfies Record<string, CalendarFunction>;

export function ranOut(calendar: string): never {
  throw new EvaluationError(`${calendar} is not open for that long within the years 1 to 9999`);
}
