import { util } from "prettier";

/** Pads each row's cells to the widths of their columns, as a terminal shows them. */
export function alignCells(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const cells of rows) {
    for (const [column, cell] of cells.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, util.getStringWidth(cell));
    }
  }
  const pad = (cell: string, column: number) =>
    cell + " ".repeat((widths[column] ?? 0) - util.getStringWidth(cell));
  return rows.map((cells) => cells.map(pad).join(" | "));
}
