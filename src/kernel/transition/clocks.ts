import type { Expression } from "../../ir/expression.js";
import type { Moment } from "../../ir/node.js";
import { calledBy } from "../../ir/references.js";
import type { WorkingCalendar } from "../../rules/calendars/working-calendar.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { remember } from "../../values/per-type.js";
import type { CaseScope } from "./scope.js";

/** What a timer's duration is counted on. */
export type Clock = Pick<WorkingCalendar, "addTime" | "timeBetween">;

export const WALL_CLOCK: Clock = {
  addTime: (start, ms) => start + ms,
  timeBetween: (from, to) => to - from,
};

/** A calendar's clock stands still while it is closed. */
export function clockOf(scope: CaseScope, calendar: string | undefined): Clock {
  return calendar === undefined ? WALL_CLOCK : scope.release.linked.calendar(calendar, scope);
}

const calendarReaders = new WeakMap<Expression, boolean>();

/** Such a time can change with no change to the case, since closed dates may come from outside. */
export function readsCalendar(
  { program }: LinkedProgram,
  at: Pick<Moment, "value" | "calendar">,
): boolean {
  const reads = (value: Expression) =>
    calledBy(program, value).some(({ kind }) => kind === "calendar");
  return at.calendar !== undefined || remember(calendarReaders, at.value, reads, at.value);
}
