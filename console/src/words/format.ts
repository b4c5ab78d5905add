import { locale } from "./language";

/** `CONT_SEAL_INSPECTION` and `sealNo` as a clerk would write them. */
export function plain(name: string): string {
  const words = name
    .replaceAll(/(\p{Ll}|\d)(\p{Lu})/gu, "$1 $2")
    .replaceAll(/[_$.]+/g, " ")
    .trim();
  if (/^\p{Lu}{2,3}$/u.test(words)) return words;
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase() || name;
}

export function formatNumber(value: number): string {
  return value.toLocaleString(locale());
}

export function formatTime(
  time: string | number,
  options: Intl.DateTimeFormatOptions = { dateStyle: "medium", timeStyle: "short" },
): string {
  return new Date(time).toLocaleString(locale(), options);
}

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

export function formatDistance(ms: number): string {
  const format = new Intl.RelativeTimeFormat(locale(), { numeric: "auto", style: "short" });
  const [unit, length] = UNITS.find(([, length]) => Math.abs(ms) >= length) ?? [];
  return unit ? format.format(Math.round(ms / length), unit) : format.format(0, "second");
}

const SPAN_UNITS = [...UNITS, ["second", 1000], ["millisecond", 1]] as const;

export function formatDuration(ms: number): string {
  const [unit, length] = SPAN_UNITS.find(([, length]) => ms >= length) ?? SPAN_UNITS.at(-1)!;
  const maximumFractionDigits = length > 1 && ms < 10 * length ? 1 : 0;
  return (ms / length).toLocaleString(locale(), { style: "unit", unit, maximumFractionDigits });
}

export function formatShare(share: number): string {
  return share.toLocaleString(locale(), { style: "percent", maximumFractionDigits: 1 });
}
