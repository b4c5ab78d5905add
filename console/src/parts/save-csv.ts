/** Without it, Excel takes the file for one in the computer's own encoding. */
const BYTE_ORDER_MARK = "\uFEFF";

export function saveCsv(name: string, lines: readonly string[]): void {
  const file = new Blob([BYTE_ORDER_MARK, ...lines], { type: "text/csv;charset=utf-8" });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: `${name}.csv` }).click();
  URL.revokeObjectURL(href);
}
