import type { Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { quote } from "../../values/text.js";
import type { Header } from "../header.js";
import { HeaderSearch, LAST_HEADER_ROW } from "../header-search.js";
import { namedColumns, wrongWidth } from "../named-columns.js";
import type { SpreadsheetOptions } from "../options.js";
import type { HeadedRows, SheetRow } from "../row.js";
import type { RecordSchema } from "../schema.js";
import { RowReader } from "./row-reader.js";

const DELIMITERS = [",", ";", "\t", "|"];

/** The start of the file, cut at one delimiter. */
interface Reading {
  readonly reader: RowReader;
  readonly rows: SheetRow[];
}

/**
 * Reads with every delimiter at once until one of them finds the header, which is known by the
 * fields that it names. So nothing is guessed from how often a sign occurs.
 */
export async function openCsv(
  bytes: AsyncIterable<Uint8Array>,
  record: RecordSchema,
  { columns, skipColumn = [], encoding }: SpreadsheetOptions,
  limits: Limits,
): Promise<HeadedRows> {
  const named = columns && namedColumns(columns, record);
  const chunks = (encoding === undefined ? bytes : asUtf8(bytes, encoding))[Symbol.asyncIterator]();
  let hasEnded = false;
  async function nextChunk(): Promise<Uint8Array | undefined> {
    const next = await chunks.next();
    hasEnded = next.done === true;
    return next.done ? undefined : next.value;
  }
  async function* groupsFrom({ reader, rows }: Reading, above: number): AsyncGenerator<SheetRow[]> {
    yield rows.filter((row) => row.number > above);
    while (!hasEnded && !reader.isLost) yield await reader.read(await nextChunk());
  }

  const readings = DELIMITERS.map((by): Reading => ({
    reader: new RowReader(by, limits),
    rows: [],
  }));
  const search = new HeaderSearch<Reading>(record, skipColumn);
  const needsMore = ({ reader }: Reading) => !reader.isLost && reader.count < LAST_HEADER_ROW;
  while (!hasEnded && !search.isFound && readings.some(needsMore)) {
    const chunk = await nextChunk();
    for (const reading of readings) {
      const rows = await reading.reader.read(chunk);
      for (const row of rows) reading.rows.push(row);
      if (!named) search.consider(rows, reading);
    }
  }
  if (named) return { header: named, groups: groupsFrom(cutInto(named, readings), 0) };
  const { header, number, reading } = search.conclude();
  return { header, number, groups: groupsFrom(reading, number) };
}

/** With no header, the delimiter is the one that gives most rows the number of columns named. */
function cutInto(header: Header, readings: readonly Reading[]): Reading {
  const width = header.columns.length;
  const firstRows = ({ rows }: Reading) =>
    rows.slice(0, LAST_HEADER_ROW).flatMap((row) => ("cells" in row ? [row.cells] : []));
  const fits = (cells: string[]) =>
    cells.length >= width && cells.slice(width).every((cell) => cell === "");
  const counts = readings.map((reading) => firstRows(reading).filter(fits).length);
  const most = Math.max(...counts);
  const [best, rival] = readings.filter((_, index) => counts[index] === most) as [
    Reading,
    Reading?,
  ];
  const widths = readings.flatMap(firstRows).map((cells) => cells.length);
  if (widths.length === 0) return best;
  if (most === 0) throw wrongWidth(Math.max(...widths), header);
  if (!rival || width === 1) return best;
  const [one, other] = [best, rival].map(({ reader }) => quote(reader.delimiter));
  throw new Refusal(
    "BAD_USER_INPUT",
    `The cells may be separated by ${one} or by ${other}. Add a header in place of --columns.`,
  );
}

async function* asUtf8(bytes: AsyncIterable<Uint8Array>, encoding: string) {
  const decoder = decoderOf(encoding);
  for await (const chunk of bytes) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

function decoderOf(encoding: string) {
  try {
    return new TextDecoder(encoding);
  } catch {
    const known = "latin1, windows-1258, gbk or shift_jis";
    throw new Refusal(
      "BAD_USER_INPUT",
      `--encoding ${quote(encoding)} is no encoding, such as ${known}`,
    );
  }
}
