import type { Calendar } from "../../ir/calendar.js";
import { fieldOf } from "../../values/fields.js";
import { asText } from "../expect.js";
import type { Scope } from "../scope.js";
import { requireTable, type TableVersion } from "../tables/table-version.js";
import { OpenDays } from "./open-days.js";
import { WorkingCalendar } from "./working-calendar.js";
import { ZonePeriods } from "./zone-periods.js";

export type LinkedCalendar = (scope: Scope) => WorkingCalendar;

/** The calendar as a scope sees it. It is built again when one of its tables has a new version. */
export function linkCalendar(calendar: Calendar): LinkedCalendar {
  const zone = new ZonePeriods(calendar.zone);
  const { closedBy = [] } = calendar;
  let last: { versions: WeakRef<TableVersion>[]; built: WorkingCalendar } | undefined;
  return (scope) => {
    const versions = closedBy.map(({ table }) => requireTable(scope, table));
    if (last?.versions.every((it, at) => it.deref() === versions[at])) return last.built;
    const closed = closedBy.flatMap(({ field }, at) =>
      versions[at]!.rows.map((row) => asText(fieldOf(row, field))),
    );
    const built = new WorkingCalendar(calendar.name, new OpenDays(calendar, closed), zone);
    last = { versions: versions.map((it) => new WeakRef(it)), built };
    return built;
  };
}
