export const PRESET_DAYS = [1, 7, 30, 90, 365];
const USUAL_DAYS = 30;
const DAY_MS = 86_400_000;
/** While a year is being typed, it passes through 0002 and 0020. */
const DATE = /^2[01]\d\d-\d\d-\d\d$/;

export interface Period {
  /** Null for one between chosen dates. */
  readonly days: number | null;
  readonly from: Date;
  /** Null for one that runs up to now. */
  readonly to: Date | null;
}

/** Days are the viewer's own. */
export function readPeriod(query: URLSearchParams): Period {
  const [from, last] = [dateOf(query.get("from")), dateOf(query.get("to"))];
  if (from) return { days: null, from, to: last && addDays(last, 1) };
  const days = PRESET_DAYS.find((it) => String(it) === query.get("days")) ?? USUAL_DAYS;
  return { days, from: addDays(new Date(), 1 - days), to: null };
}

function dateOf(text: string | null): Date | null {
  const date = new Date(`${text}T00:00`);
  return DATE.test(text ?? "") && !Number.isNaN(date.getTime()) ? date : null;
}

/** The beginning of that day. */
export function addDays(date: Date, days: number): Date {
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days);
}

/** As a date input has it. */
export function dateText(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON().slice(0, 10);
}

export interface Division {
  readonly starts: readonly string[];
  readonly format: Intl.DateTimeFormatOptions;
}

const DAY_FORMAT = { day: "numeric", month: "short" } as const;

/** Into hours, days, weeks from Monday or months, so that a chart has room for them. */
export function divide({ from, to }: Period): Division {
  const end = to ?? addDays(new Date(), 1);
  const days = Math.round((end.getTime() - from.getTime()) / DAY_MS);
  const each = (next: (start: Date) => Date, format: Division["format"]) => {
    const starts = [];
    for (let start = from; start < end; start = next(start)) starts.push(start.toJSON());
    return { starts, format };
  };
  if (days <= 1) return each((it) => new Date(it.getTime() + 3_600_000), { timeStyle: "short" });
  if (days <= 45) return each((it) => addDays(it, 1), DAY_FORMAT);
  if (days <= 200) return each((it) => addDays(it, 7 - ((it.getDay() + 6) % 7)), DAY_FORMAT);
  const nextMonth = (it: Date) => new Date(it.getFullYear(), it.getMonth() + 1);
  return each(nextMonth, { month: "short", year: "numeric" });
}
