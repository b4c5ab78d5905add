import type { Schedule } from "../../api/types/schedule.js";

export const SCHEDULE_FIELDS =
  "name cron zone catchUp nextTick lastTick lastFiring { tick at actor reason error }";

/** Actors, reasons and errors are users' text, so quoting keeps their control characters inert. */
export function describeSchedule(schedule: Schedule): string {
  const { name, cron, zone, catchUp, lastTick, nextTick, lastFiring } = schedule;
  const { at, tick, actor, reason, error } = lastFiring ?? {};
  const lines = [
    `${name}  "${cron}" in ${zone}${catchUp ? ", catch up" : ""}`,
    `last tick  ${lastTick ?? "none yet"}`,
    `next tick  ${nextTick ?? "none"}`,
    reason && `by hand    ${at}, by ${JSON.stringify(actor)}: ${JSON.stringify(reason)}`,
    error && `failed     ${tick}: ${JSON.stringify(error)}`,
  ];
  return lines.filter(Boolean).join("\n  ");
}
