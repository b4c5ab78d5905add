const UNIT_MILLISECONDS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Of `90s` or `1h30m`. Undefined if the text is not a duration. */
export function durationMilliseconds(text: string): number | undefined {
  let total = 0;
  let length = 0;
  for (const [part, digits = "", unit] of text.matchAll(/(\d[\d_]*)(ms|s|m|h|d)/gy)) {
    total += Number(withoutSeparators(digits)) * UNIT_MILLISECONDS[unit as "ms"];
    length += part.length;
  }
  return length === text.length ? total : undefined;
}

export function withoutSeparators(digits: string): string {
  return digits.replaceAll("_", "");
}

const ESCAPED = new Map([
  ["n", "\n"],
  ["r", "\r"],
  ["t", "\t"],
]);

/** A backslash that begins no escape never comes here: it stays, so patterns read as usual. */
export function unescape(escape: string): string {
  const rest = escape.slice(1);
  if (!rest.startsWith("u")) return ESCAPED.get(rest) ?? rest;
  const codePoint = Number.parseInt(rest.replace(/[u{}]/g, ""), 16);
  return codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : escape;
}
