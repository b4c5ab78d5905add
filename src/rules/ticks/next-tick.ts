import { LRUCache } from "lru-cache";
import type { Timing } from "../../ir/definition.js";
import { ZonePeriods } from "../calendars/zone-periods.js";
import { type Cron, parseCron } from "./cron.js";

const crons = new LRUCache<string, Cron>({ max: 1000, memoMethod: (text) => parseCron(text) });
const zones = new LRUCache<string, ZonePeriods>({
  max: 1000,
  memoMethod: (zone) => new ZonePeriods(zone),
});

/**
 * The first tick after this instant, if there is one. Local times that the clocks skip are one tick,
 * as the clocks jump. One that they repeat is a tick only the first time, unless the hour is `*`.
 */
export function nextTick({ cron: text, zone }: Timing, after: number): number | null {
  const [cron, periods] = [crons.memo(text), zones.memo(zone)];
  for (let from = after + 1, period = periods.at(after); ;) {
    const { to, offset } = period;
    const changedAt = period.from + periods.at(period.from - 1).offset;
    const earliest = cron.isEveryHour ? from + offset : Math.max(from + offset, changedAt);
    const local = cron.next(earliest - 1);
    if (local === null) return null;
    if (local - offset < to) return local - offset;
    period = periods.at(to);
    if (local < to + period.offset) return to;
    from = to;
  }
}
