import { dateToDay, dayToDate, FIRST_DAY, LAST_DAY } from "../../values/date.js";
import { EvaluationError } from "../evaluation-error.js";

const MONTHS_IN_ALL_YEARS = 9999 * 12;

export function addDays(date: string, days: number): string {
  const day = dateToDay(date) + days;
  return day >= FIRST_DAY && day <= LAST_DAY ? dayToDate(day) : overflow();
}

/** A day that the month lacks becomes its last. */
export function addMonths(date: string, months: number): string {
  if (Math.abs(months) > MONTHS_IN_ALL_YEARS) overflow();
  const { year, month, day } = partsOf(date);
  const end = new Date(0);
  // Day 0 of a month is the last of the month before.
  end.setUTCFullYear(year, month + months, 0);
  if (end.getUTCFullYear() < 1 || end.getUTCFullYear() > 9999) overflow();
  end.setUTCDate(Math.min(day, end.getUTCDate()));
  return end.toISOString().slice(0, 10);
}

export function partsOf(date: string): { year: number; month: number; day: number } {
  return { year: +date.slice(0, 4), month: +date.slice(5, 7), day: +date.slice(8) };
}

export function overflow(): never {
  throw new EvaluationError("Date overflow: the result is outside the years 1 to 9999");
}
