import { Refusal } from "../values/refusal.js";
import { faultsOf, type Header, readHeader } from "./header.js";
import type { RecordSchema } from "./schema.js";

/** The header that `--columns` stands for. */
export function namedColumns(names: readonly string[], record: RecordSchema): Header {
  const header = readHeader(names, record.schema, ["-"]);
  const faults = faultsOf(header, record, "Write - for a column to leave out");
  if (faults.length === 0) return header;
  throw new Refusal("BAD_USER_INPUT", ["--columns does not fit:", ...faults].join("\n  "));
}

/** With a name too few or too many, values might land in their neighbours' fields. */
export function wrongWidth(width: number, { columns }: Header): Refusal {
  return new Refusal(
    "BAD_USER_INPUT",
    `The file has ${width} column${width === 1 ? "" : "s"}, and --columns names ` +
      `${columns.length}. Name each column, with - for one to leave out.`,
  );
}
