import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { PassThrough, pipeline, type Readable } from "node:stream";
import { readLimits } from "../../app/limit-settings.js";
import { SetupError } from "../../app/setup-error.js";
import type { Limits } from "../../values/limits.js";
import { type ApiClient, createApiClient, RequestFailure } from "../api-client.js";
import { counted, type OutputOptions, printResult } from "../terminal/output.js";
import { derivedIds, type Entry } from "./entry.js";
import { peekArray } from "./json-array.js";
import { readJsonArray, readJsonLines } from "./json-lines.js";
import { type Answers, type CaseFinder, Lanes } from "./lanes.js";
import { limitLines } from "./lines.js";
import type { PublishResult } from "./send.js";
import type { RowOptions } from "./spreadsheet-entries.js";

interface Options extends OutputOptions, RowOptions {
  message?: string;
  batch?: string;
  resume?: boolean;
}

/** A line is `skipped` if it is a duplicate only by an id that this command made up. */
type Outcome = "assigned" | "attached" | "ignored" | "duplicate" | "skipped" | "refused";
type Tally = (line: number, outcome: Outcome, note?: string) => void;

const OUTCOMES = { ASSIGN: "assigned", ATTACH: "attached", IGNORE: "ignored" } as const;
/** The more is read at once, the more messages of one case are sent together. */
const READ_AHEAD_BYTES = 4 * 1024 * 1024;
/** However short a line is, it takes up memory until it is answered. */
const LINES_AT_ONCE = 25_000;
/** From here on, it is worth fetching the release to tell the cases apart. */
const LONG_GROUP = 300;

export async function run(file: string, options: Options): Promise<void> {
  const api = createApiClient();
  const limits = readLimits();
  const totals = { assigned: 0, attached: 0, ignored: 0, duplicate: 0, refused: 0 };
  const input = readAhead(file);
  const source = await peekArray(limitLines(input, LINES_AT_ONCE));
  const unit = source.isArray ? "item" : options.message === undefined ? "line" : "row";
  let skipped = 0;
  const tally: Tally = (line, outcome, note) => {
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
  for await (const group of groups) {
    if (!caseOf && group.length >= LONG_GROUP) {
      caseOf = await (await import("./case-finder.js")).loadCaseFinder(api, limits);
    }
    const sendable = group.filter((entry) => "json" in entry);
    const answers = lanes.send(sendable, caseOf);
    const earlier = reported;
    reported = earlier.then(async () => report(group, await answers, tally, unit));
    // A failure must not wait for more input, which may be long in coming.
    reported.catch((error: Error) => input.destroy(error));
    await earlier;
  }
  await reported;

  const summary = Object.entries(totals).map(([outcome, count]) => `${count} ${outcome}`);
  printResult(options, totals, summary.join(", "));
  const sent = totals.assigned + totals.attached + totals.ignored;
  if (skipped > 0) console.error(explainSkipped(skipped, sent, unit, options));
  if (totals.refused > 0 || skipped > 0) process.exitCode = 1;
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
): Promise<AsyncIterable<Entry[]>> {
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
  return pipeline(source, new PassThrough({ highWaterMark: READ_AHEAD_BYTES }), () => {});
}

function report(group: Entry[], { results, failure }: Answers, tally: Tally, unit: string): void {
  for (const entry of group) {
    if ("fault" in entry) {
      tally(entry.line, "refused", entry.fault);
      continue;
    }
    const result = results.get(entry);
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
