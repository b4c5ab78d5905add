import { SetupError } from "../../app/setup-error.js";
import type { SpreadsheetOptions } from "../../spreadsheets/options.js";
import type { RecordRow } from "../../spreadsheets/read-records.js";
import { streamSpreadsheet } from "../../spreadsheets/read-spreadsheet.js";
import type { RecordSchema } from "../../spreadsheets/schema.js";
import { canonicalJson } from "../../values/canonical-json.js";
import type { Limits } from "../../values/limits.js";
import { didYouMean } from "../../values/suggest.js";
import { quote } from "../../values/text.js";
import type { Value } from "../../values/value.js";
import type { ApiClient } from "../api-client.js";
import type { PublishEntry, IdSource } from "./entry.js";

export interface RowOptions extends SpreadsheetOptions {
  party?: string;
}

/** The entries of a CSV or XLSX file of one message's payloads, in groups as they arrive. */
export async function* spreadsheetEntries(
  chunks: AsyncIterable<Buffer>,
  message: RecordSchema,
  options: RowOptions,
  deriveId: IdSource,
  limits: Limits,
): AsyncGenerator<PublishEntry[]> {
  const party = options.party === undefined ? "" : `"party":${JSON.stringify(options.party)},`;
  const contentOf = (payload: Value) =>
    `${party}"message":${JSON.stringify(message.name)},"payload":${canonicalJson(payload)}`;

  function toEntry({ number, value, asSpelt }: RecordRow): PublishEntry {
    // From what the row means, so that saving the file in another way gives the same id.
    const content = contentOf(value);
    const json = `{${content},${deriveId(content, asSpelt && contentOf(asSpelt))}}`;
    return { line: number, json, hasDerivedId: true };
  }

  for await (const rows of streamSpreadsheet(chunks, message, options, limits)) {
    yield rows.map((row) =>
      "fault" in row ? { line: row.number, fault: row.fault } : toEntry(row),
    );
  }
}

/** Unlike the release, this is open to whoever may publish the message. */
export async function fetchMessageSchema(api: ApiClient, name: string): Promise<RecordSchema> {
  const query = "{ messageTypes { name schema } }";
  const { messageTypes } = await api<{ messageTypes: RecordSchema[] }>(query, "{}");
  const found = messageTypes.find((message) => message.name === name.normalize());
  if (found) return found;
  const names = messageTypes.map((message) => message.name);
  const hint = didYouMean(name, names) || `; it may publish ${names.join(", ") || "none"}`;
  throw new SetupError(`There is no message ${quote(name)} that this key may publish${hint}`);
}
