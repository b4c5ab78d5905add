import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Compilation, SampleFile, SourceFile } from "../compiler/compilation.js";
import type { Diagnostic } from "../compiler/diagnostic.js";
import { Reporter } from "../compiler/reporter.js";
import { link } from "../rules/link.js";
import type { LinkedProgram } from "../rules/linked-program.js";
import { RowChecker } from "../rules/tables/row-checker.js";
import { SAMPLE_VERSION, type TableVersion } from "../rules/tables/table-version.js";
import { limitName, type Limits } from "../values/limits.js";
import { Refusal } from "../values/refusal.js";

export interface Samples {
  readonly samples: ReadonlyMap<string, TableVersion>;
  /** A file that is not there is a warning, since a pack may be shipped without its samples. */
  readonly diagnostics: Diagnostic[];
}

/** Reads and checks the files that the tables of a compiled folder name. */
export async function readSamples(
  dir: string,
  files: readonly SourceFile[],
  { program, samples: named }: Pick<Compilation, "program" | "samples">,
  limits: Limits,
): Promise<Samples> {
  const samples = new Map<string, TableVersion>();
  if (!program || named.length === 0) return { samples, diagnostics: [] };
  const linked = link(program, limits);
  const report = new Reporter(files);
  for (const sample of named) {
    const version = await readSample(dir, sample, linked, report);
    if (version) samples.set(sample.table, version);
  }
  return { samples, diagnostics: report.diagnostics() };
}

async function readSample(
  dir: string,
  { table, path, span }: SampleFile,
  linked: LinkedProgram,
  report: Reporter,
): Promise<TableVersion | undefined> {
  const refuse = (why: string) => {
    report.error("invalid-sample", span, `${path}: ${why}`);
    return undefined;
  };
  const found = await stat(join(dir, path)).catch(() => undefined);
  if (!found?.isFile()) {
    const message = `there is no file ${path}, so ${table} has no rows until it is loaded`;
    report.warn("missing-sample", span, message);
    return undefined;
  }
  const { tableBytes } = linked.limits;
  if (found.size > tableBytes)
    return refuse(`it has over ${tableBytes} bytes (${limitName("tableBytes")})`);

  const { addFile } = await import("../rules/tables/table-file.js");
  const checker = new RowChecker(linked, table, Date.now());
  try {
    await addFile(checker, await readFile(join(dir, path)), {});
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return refuse(error.message);
  }
  const checked = checker.finish();
  checker.faults.lines().forEach(refuse);
  return checked && { ...checked, number: SAMPLE_VERSION };
}
