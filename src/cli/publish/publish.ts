import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { PassThrough, pipeline, type Readable } from "node:stream";
import { getHeapStatistics } from "node:v8";
import { readLimits } from "../../app/limit-settings.js";
import { SetupError } from "../../app/setup-error.js";
import type { Limits } from "../../values/limits.js";
import { type ApiClient, createApiClient, RequestFailure } from "../api-client.js";
import { counted, type OutputOptions, printResult } from "../terminal/output.js";
import { derivedIds, type PublishEntry, type PublishResult } from "./entry.js";
import { peekArray } from "./json-array.js";
import { readJsonArray, readJsonLines } from "./json-lines.js";
import { type CaseFinder, Lanes } from "./lanes.js";
import { limitLines } from "./lines.js";
import type { RowOptions } from "./spreadsheet-entries.js";

interface Options extends OutputOptions, RowOptions {
  message?: string;
  batch?: string;
  resume?: boolean;
}

/** A line is `skipped` if it is a duplicate only by an id that this command made up. */
type Outcome = "assigned" | "attached" | "ignored" | "duplicate" | "skipped" | "refused";
type CountOutcome = (line: number, outcome: Outcome, note?: string) => void;

const OUTCOMES = { ASSIGN: "assigned", ATTACH: "attached", IGNORE: "ignored" } as const;
/** The memory for lines that wait. The more they are, the more of one case are sent together. */
const READ_AHEAD_BYTES = Math.min(96 * 1024 * 1024, getHeapStatistics().heap_size_limit / 4);
/** What a line takes until it is reported, apart from its text. */
const LINE_BYTES = 256;
/** The most that is parsed in one go. */
const BYTES_AT_ONCE = 1024 * 1024;
const LINES_AT_ONCE = 5000;
/** When so many lines wait, it is worth fetching the release to tell the cases apart. */
const MANY_LINES = 300;

export async function run(file: string, options: Options): Promise<void> {
  const api = createApiClient();
  const limits = readLimits();
  const totals = { assigned: 0, attached: 0, ignored: 0, duplicate: 0, refused: 0 };
  const input = readAhead(file);
  const source = await peekArray(limitLines(input, LINES_AT_ONCE));
  const unit = source.isArray ? "item" : options.message === undefined ? "line" : "row";
  let skipped = 0;
  const tally: CountOutcome = (line, outcome, note) => {
    totals[outcome === "skipped" ? "duplicate" : outcome]++;
    if (outcome === "skipped" && options.resume) return;
    if (outcome === "skipped") skipped++;
    if (note) console.error(`${file === "-" ? "" : `${file}, `}${unit} ${line}: ${note}`);
  };

  // No file's name has a slash.
  const batch = options.batch === undefined ? basename(file) : `batch/${options.batch}`;
  const groups = await readEntries(source, batch, options, api, limits);
  const lanes = new Lanes(api, limits);
  let caseOf: CaseFinder | undefined;
  let reported = Promise.resolve();
  const waiting = { lines: 0, bytes: 0, reports: [] as Promise<void>[] };
  for await (const group of groups) {
    const bytes = group.reduce((sum, entry) => sum + memoryOf(entry), 0);
    waiting.lines += group.length;
    waiting.bytes += bytes;
    if (!caseOf && waiting.lines >= MANY_LINES) {
      caseOf = await (await import("./case-finder.js")).loadCaseFinder(api, limits);
    }
    const sendable = group.filter((entry) => "json" in entry);
    reported = Promise.all([reported, lanes.send(sendable, caseOf)]).then(() => {
      report(group, lanes.failure, tally, unit);
      waiting.lines -= group.length;
      waiting.bytes -= bytes;
      void waiting.reports.shift();
    });
    waiting.reports.push(reported);
    // A failure must not wait for more input, which may be long in coming.
    reported.catch((error: Error) => input.destroy(error));
    while (waiting.bytes > READ_AHEAD_BYTES) await waiting.reports[0];
  }
  await reported;

  const summary = Object.entries(totals).map(([outcome, count]) => `${count} ${outcome}`);
  printResult(options, totals, summary.join(", "));
  const sent = totals.assigned + totals.attached + totals.ignored;
  if (skipped > 0) console.error(explainSkipped(skipped, sent, unit, options));
  if (totals.refused > 0 || skipped > 0) process.exitCode = 1;
}

function memoryOf(entry: PublishEntry): number {
  return LINE_BYTES + ("json" in entry ? entry.json : entry.fault).length;
}

function explainSkipped(skipped: number, sent: number, unit: string, { batch }: Options): string {
  const where = batch === undefined ? "under this file name" : `in the batch ${batch}`;
  const again = sent > 0 ? `, also the ${sent} that arrived just now` : "";
  return [
    `Skipped ${counted(skipped, unit)} with no id, because the same content came before ${where}.`,
    "If this is the same batch again, nothing is missing. Add --resume to say so.",
    `If it is a new batch, give it a new name with --batch ID. That sends every ${unit}${again}.`,
  ].join("\n");
}

async function readEntries(
  { chunks, isArray }: { chunks: AsyncIterable<Buffer>; isArray: boolean },
  batch: string,
  options: Options,
  api: ApiClient,
  limits: Limits,
): Promise<AsyncIterable<PublishEntry[]>> {
  const deriveId = derivedIds(batch);
  if (isArray) return readJsonArray(chunks, options, deriveId, limits);
  if (options.message === undefined) return readJsonLines(chunks, deriveId, limits);
  const { fetchMessageSchema, spreadsheetEntries } = await import("./spreadsheet-entries.js");
  const message = await fetchMessageSchema(api, options.message);
  return spreadsheetEntries(chunks, message, options, deriveId, limits);
}

/** Goes on reading while a batch is at the server, so that the next ones are full. */
function readAhead(file: string): Readable {
  const source = file === "-" ? process.stdin : createReadStream(file);
  // An error reaches the reader, through the stream that is returned.
  return pipeline(source, new PassThrough({ highWaterMark: BYTES_AT_ONCE }), () => {});
}

function report(group: PublishEntry[], failure: unknown, tally: CountOutcome, unit: string): void {
  for (const entry of group) {
    if ("fault" in entry) {
      tally(entry.line, "refused", entry.fault);
      continue;
    }
    const { result } = entry;
    if (!result) {
      if (!(failure instanceof RequestFailure)) throw failure;
      throw new SetupError(
        `${failure.message}\nStopped at ${unit} ${entry.line}. ` +
          "To go on, publish the same input again with --resume: what has arrived is skipped.",
      );
    }
    tally(entry.line, ...describe(result, entry.hasDerivedId));
  }
}

function describe(result: PublishResult, hasDerivedId: boolean): [Outcome, string?] {
  if (!result.dispatch) return ["refused", `${result.error} (${result.errorCode})`];
  if (!result.duplicate) return [OUTCOMES[result.dispatch.kind]];
  if (!hasDerivedId || result.cameInThisRun) return ["duplicate"];
  return ["skipped", "skipped as a duplicate"];
}
