export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** Prints objects with the same keys as a Markdown table. */
export function printTable(rows) {
  const headings = Object.keys(rows[0]);
  const cells = rows.map((row) => Object.values(row).map(format));
  const widths = headings.map((heading, column) =>
    Math.max(heading.length, ...cells.map((row) => row[column].length)),
  );
  for (const row of [headings, widths.map((width) => "-".repeat(width)), ...cells]) {
    console.log(`| ${row.map((cell, column) => cell.padStart(widths[column])).join(" | ")} |`);
  }
}

function format(value) {
  if (typeof value !== "number") return value;
  return value.toLocaleString("en-US", { maximumFractionDigits: value < 100 ? 1 : 0 });
}
