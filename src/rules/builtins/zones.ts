import { createRequire } from "node:module";
import type { Temporal } from "temporal-polyfill";
import { isDate } from "../../values/date.js";
import { instantToMs } from "../../values/instant.js";
import { lazy } from "../../values/per-type.js";
import { quote } from "../../values/text.js";
import { toInstant } from "../arithmetic.js";
import { EvaluationError } from "../evaluation-error.js";
import type { Meter } from "../meter.js";
import { overflow } from "./dates.js";

export const ZONE_STEPS = 150;
const TIME_OF_DAY = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/;

// Loaded at first use, since most programs have no time zone and `check` should start quickly.
const require = createRequire(import.meta.url);
const temporal = lazy(
  () => (require("temporal-polyfill") as typeof import("temporal-polyfill")).Temporal,
);

/** Throws an `EvaluationError` if there is no such zone. */
export function zonedAt(time: number, zone: string): Temporal.ZonedDateTime {
  return inZone(zone, () =>
    temporal().Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(zone),
  );
}

export function dateIn(instant: string, zone: string, meter: Meter): string {
  meter.spend(ZONE_STEPS);
  const local = zonedAt(instantToMs(instant), zone);
  const date = local.toPlainDate().toString();
  return isDate(date) ? date : overflow();
}

/** A time that the clocks skip is moved on by the gap. One that they repeat is the earlier. */
export function instantIn(date: string, time: string, zone: string, meter: Meter): string {
  const match = TIME_OF_DAY.exec(time);
  if (!match) throw new EvaluationError(`${quote(time)} is not a time of day, such as "17:00"`);
  const local = temporal()
    .PlainDate.from(date)
    .toPlainDateTime({
      hour: Number(match[1]),
      minute: Number(match[2]),
      second: Number(match[3] ?? 0),
    });
  meter.spend(ZONE_STEPS);
  return toInstant(inZone(zone, () => local.toZonedDateTime(zone)).epochMilliseconds);
}

function inZone(zone: string, convert: () => Temporal.ZonedDateTime): Temporal.ZonedDateTime {
  try {
    return convert();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new EvaluationError(`${quote(zone)} is not an IANA time zone, such as "Asia/Bangkok"`);
  }
}
