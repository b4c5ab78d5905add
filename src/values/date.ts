export const DAY_MS = 86_400_000;

const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const MONTH_DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** Whether it is a day of the calendar from year 1 to 9999, written as `2030-01-31`. */
export function isDate(text: string): boolean {
  const match = DATE.exec(text);
  if (!match) return false;
  const year = Number(match[1]);
  const month = Number(match[2]);
  const day = Number(match[3]);
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const lastDay = month === 2 && leap ? 29 : (MONTH_DAYS[month - 1] ?? 0);
  return year >= 1 && day >= 1 && day <= lastDay;
}

/** Days are numbered from 0 for 1 January 1970. Takes a canonical date. */
export function dateToDay(date: string): number {
  return Date.parse(date) / DAY_MS;
}

export function dayToDate(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

export const FIRST_DAY = dateToDay("0001-01-01");
export const LAST_DAY = dateToDay("9999-12-31");

/** From 1 for Monday to 7 for Sunday. */
export function weekdayOf(day: number): number {
  return ((((day - FIRST_DAY) % 7) + 7) % 7) + 1;
}
