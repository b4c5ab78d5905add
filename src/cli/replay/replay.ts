import { once } from "node:events";
import { SetupError } from "../../app/setup-error.js";
import type { Recording } from "../../authoring/replay/recording.js";
import { replayCase, type Verdict } from "../../authoring/replay/replay-case.js";
import type { Program } from "../../ir/definition.js";
import { hashOf } from "../../ir/hash.js";
import { link } from "../../rules/link.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { RowChecker } from "../../rules/tables/row-checker.js";
import { addFile } from "../../rules/tables/table-file.js";
import type { TableVersion } from "../../rules/tables/table-version.js";
import type { SpreadsheetOptions } from "../../spreadsheets/options.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { createApiClient, RequestFailure } from "../api-client.js";
import { compileFolder } from "../authoring/compile-folder.js";
import { readBounded } from "../table/load.js";
import type { OutputOptions } from "../terminal/output.js";
import { progressBar } from "../terminal/progress.js";
import { Archive, type Trial, Unplayable } from "./archive.js";
import { Report } from "./report.js";

type Options = OutputOptions &
  SpreadsheetOptions & { process?: string; since?: number; table?: string[] };

export async function run(dir: string, options: Options): Promise<void> {
  const { json = false, process: name, since: age, table = [], ...reading } = options;
  const { program, samples } = await compileFolder(dir, { withSamples: true });
  if (!program) return;
  const since =
    age === undefined ? undefined : new Date(Math.max(0, Date.now() - age)).toISOString();
  const archive = await Archive.open(createApiClient(), { process: name, since });
  const { cases, release, limits } = archive.index;
  const linked = link(program, limits);
  const inForce = release === null ? undefined : await archive.release(release);
  if (name !== undefined && cases === 0 && !inForce?.linked.find("process", name))
    requireName(linked, "process", name);
  const tables = await readTables(linked, table, reading);
  const trial = { tried: { number: 0, program, versions: {}, linked }, tables, samples };

  const report = new Report(json);
  if (inForce && unplayedIn(inForce.program) !== unplayedIn(program))
    report.notes.add(
      "A router, a schedule or an index has changed. A replay does not try those: each case gets the messages that it got.",
    );
  const bar = progressBar(cases);
  try {
    for await (const recording of archive.cases()) {
      const verdict: Verdict =
        "why" in recording
          ? { is: "incomplete", why: recording.why }
          : await judge(archive, recording, trial);
      if (!("why" in recording)) noteReleases(report, recording, verdict, release);
      const text = report.add(recording, verdict);
      if (text && !process.stdout.write(text)) await once(process.stdout, "drain");
      bar.show(report.counts.cases);
    }
  } finally {
    bar.clear();
  }
  process.stdout.write(report.finish());
  if (json) for (const note of report.notes) console.error(`note: ${note}`);
}

async function judge(archive: Archive, recording: Recording, trial: Trial): Promise<Verdict> {
  try {
    return await archive.withDefinitions(recording, trial, (it) => replayCase(recording, it));
  } catch (error) {
    if (error instanceof RequestFailure) throw error;
    const { message } = error as Error;
    return {
      is: "incomplete",
      why: error instanceof Unplayable ? message : `its replay stopped: ${message}`,
    };
  }
}

function noteReleases(report: Report, it: Recording, verdict: Verdict, inForce: number | null) {
  if (it.inputs.some(({ kind }) => kind === "migrate"))
    report.notes.add(
      "Some cases were migrated. They get the folder's definitions from their last migration on.",
    );
  else if (verdict.is === "different" && it.releases[0] !== inForce)
    report.notes.add(
      "Some of the different cases ran on an earlier release, so changes that are already deployed count too.",
    );
}

/** The definitions that decide which messages a case gets. */
function unplayedIn({ definitions }: Program): string {
  const parts = definitions.flatMap((it): object[] => {
    if (it.kind === "case") return [...(it.indexes ?? [])];
    return it.kind === "router" || it.kind === "schedule" ? [it] : [];
  });
  return parts.map(hashOf).sort().join();
}

function requireName(linked: LinkedProgram, kind: "process" | "table", name: string): void {
  if (linked.find(kind, name)) return;
  const known = linked.all(kind).map((it) => it.name);
  throw new SetupError(
    `The folder has no ${kind} ${JSON.stringify(name)}${didYouMean(name, known)}`,
  );
}

async function readTables(linked: LinkedProgram, given: string[], reading: SpreadsheetOptions) {
  const tables = new Map<string, TableVersion>();
  for (const each of given) {
    const [, name, path] = /^([^=]+)=(.+)$/s.exec(each) ?? [];
    if (!name || !path) throw new SetupError(`--table takes NAME=FILE, and not ${each}`);
    requireName(linked, "table", name);
    if (tables.has(name)) throw new SetupError(`--table names ${name} twice`);
    const checker = new RowChecker(linked, name, Date.now());
    try {
      await addFile(checker, await readBounded(path), reading);
      tables.set(name, { ...checker.finishOrRefuse(), number: Number.MAX_SAFE_INTEGER });
    } catch (error) {
      throw error instanceof Refusal ? new SetupError(`${path}: ${error.message}`) : error;
    }
  }
  return tables;
}
