import type { Calendar } from "../../ir/calendar.js";
import { remember } from "../../values/per-type.js";
import type { Scope } from "../scope.js";
import { OpenDays } from "./open-days.js";
import { WorkingCalendar } from "./working-calendar.js";
import { ZonePeriods } from "./zone-periods.js";

export type LinkedCalendar = (scope: Scope) => WorkingCalendar;

const NO_DATES: readonly string[] = [];

/** The calendar as a scope sees it. It is built once for each list of closed dates. */
export function linkCalendar(calendar: Calendar): LinkedCalendar {
  const zone = new ZonePeriods(calendar.zone);
  const built = new WeakMap<readonly string[], WorkingCalendar>();
  const build = (closed: readonly string[]) =>
    new WorkingCalendar(calendar.name, new OpenDays(calendar, closed), zone);
  return (scope) => {
    const closed = scope.closedDates?.(calendar) ?? NO_DATES;
    return remember(built, closed, build, closed);
  };
}
