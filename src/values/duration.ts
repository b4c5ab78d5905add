import { DAY_MS } from "./date.js";

const HOUR_MS = 3_600_000;
export const MINUTE_MS = 60_000;
const UNITS_MS = [7 * DAY_MS, DAY_MS, HOUR_MS, MINUTE_MS, 1000];

const AMOUNT = String.raw`(\d+)(?:[.,](\d+))?`;
/** Years and months have no fixed length, so they may only be zero. */
const DURATION = new RegExp(
  String.raw`^[+-]?P(?!$)(?:0+Y)?(?:0+M)?(?:${AMOUNT}W)?(?:${AMOUNT}D)?` +
    String.raw`(?:T(?!$)(?:${AMOUNT}H)?(?:${AMOUNT}M)?(?:${AMOUNT}S)?)?$`,
  "i",
);

/** To the nearest millisecond. NaN if it is not an ISO 8601 duration of a fixed length. */
export function durationToMs(duration: string): number {
  const match = DURATION.exec(duration);
  if (!match) return NaN;
  let ms = 0;
  for (const [index, unitMs] of UNITS_MS.entries()) {
    const whole = match[2 * index + 1];
    const fraction = match[2 * index + 2];
    if (whole) ms += Number(whole) * unitMs;
    if (fraction) ms += Math.round(Number(`0.${fraction}`) * unitMs);
  }
  return duration.startsWith("-") ? 0 - ms : ms;
}

export function msToDuration(ms: number): string {
  if (ms === 0) return "PT0S";
  const length = Math.abs(ms);
  const part = (amount: number, unit: string) => (amount === 0 ? "" : `${amount}${unit}`);
  const withinDay = length % DAY_MS;
  const time =
    part(Math.floor(withinDay / HOUR_MS), "H") +
    part(Math.floor((withinDay % HOUR_MS) / MINUTE_MS), "M") +
    part((withinDay % MINUTE_MS) / 1000, "S");
  return `${ms < 0 ? "-" : ""}P${part((length - withinDay) / DAY_MS, "D")}${time && `T${time}`}`;
}

export function parseDuration(text: string): string | undefined {
  const ms = durationToMs(text);
  return Number.isSafeInteger(ms) ? msToDuration(ms) : undefined;
}
