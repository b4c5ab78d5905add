import { fewestRows } from "../../spreadsheets/csv/fewest-rows.js";
import { csvWriter } from "../../spreadsheets/csv/write-csv.js";
import type { SpreadsheetOptions } from "../../spreadsheets/options.js";
import { inChunks, streamSpreadsheet } from "../../spreadsheets/read-spreadsheet.js";
import type { RecordSchema } from "../../spreadsheets/schema.js";
import type { Fields } from "../../values/value.js";
import type { LinkedProgram } from "../linked-program.js";
import type { LinkedTable } from "./link-table.js";
import type { RowChecker } from "./row-checker.js";

/** How a file of a table's rows is read and written. */
function fileSchemaOf(linked: LinkedProgram, name: string): RecordSchema {
  return { name, schema: linked.jsonSchema(linked.table(name).rowType), takesEscapes: true };
}

/** Gives the checker the rows of a CSV or XLSX file. Throws a `Refusal` if it cannot be read at all. */
export async function addFile(
  checker: RowChecker,
  bytes: Uint8Array,
  options: SpreadsheetOptions,
): Promise<void> {
  const { linked, table } = checker;
  const schema = fileSchemaOf(linked, table.definition.name);
  // A file of no rows need not even have its header.
  if (bytes.length < 1000 && Buffer.from(bytes).toString().trim() === "") return;
  let isCounted = false;
  for await (const rows of streamSpreadsheet(inChunks(bytes), schema, options, linked.limits)) {
    if (rows[0] && !isCounted) {
      const rowsAbove = rows[0].number - 1;
      checker.expect(fewestRows(bytes) - rowsAbove);
      isCounted = true;
    }
    for (const row of rows) {
      if ("fault" in row) checker.refuse(row.number, row.fault);
      else checker.add(row.number, row.value);
    }
  }
}

/** Writes the rows of any version with the fields of this release, so that they can be loaded again. */
export function rowWriter(linked: LinkedProgram, { definition, rowType }: LinkedTable) {
  const { header, line } = csvWriter(fileSchemaOf(linked, definition.name), definition.fields);
  return { header, line: (row: Fields) => line(linked.conform(rowType, row) as Fields) };
}
