const [NUL, LINE_FEED, RETURN, QUOTE] = [0, 10, 13, 34];

/** In any encoding that extends ASCII, a row with one of these is not empty, nor is its last cell. */
const IS_TEXT = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[!#-+\--:<-{}~]/.test(String.fromCharCode(byte))),
);

/**
 * A CSV file has at least this many rows that are not empty, whatever its delimiter is. Counting
 * them is a hundred times as fast as reading them. It gives 0 for UTF-16, and for a workbook.
 */
export function fewestRows(bytes: Uint8Array): number {
  if (bytes.includes(NUL)) return 0;
  let rows = 0;
  let hasText = false;
  let mayBeQuoted = false;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at]!;
    if (IS_TEXT[byte]) hasText = true;
    else if (byte === QUOTE) {
      const first = at;
      while (bytes[at + 1] === QUOTE) at++;
      // Pairs change nothing. After text, a quote closes a cell or stands for itself.
      if ((at - first) % 2 === 0) mayBeQuoted = !IS_TEXT[bytes[first - 1] ?? LINE_FEED];
    } else if ((byte === LINE_FEED || byte === RETURN) && hasText && !mayBeQuoted) {
      rows++;
      hasText = false;
    }
  }
  return rows + Number(hasText);
}
