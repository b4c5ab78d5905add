import { IR_FORMAT } from "../ir/definition.js";
import { DEFAULT_LIMITS, type Limits } from "../values/limits.js";
import { Catalogue } from "./check/catalogue.js";
import { checkDefinitions } from "./check/check-definitions.js";
import { warnOfPartnersIndexes } from "./check/definitions/partner-sets-index.js";
import { checkBeginnings } from "./check/definitions/role-begins.js";
import { checkSamples } from "./check/definitions/table.js";
import type { Compilation, SourceFile } from "./compilation.js";
import type { Probe } from "./probe.js";
import { readFiles } from "./read-files.js";
import { compareText, Reporter } from "./reporter.js";
import { checkScenarios } from "./scenarios/check-scenarios.js";
import { sourceOf } from "./sources.js";

/** Compiles a whole folder. Whatever the text, the answer is diagnostics and never an exception. */
export function compile(
  files: readonly SourceFile[],
  limits: Limits = DEFAULT_LIMITS,
  probe?: Probe,
): Compilation {
  const report = new Reporter(files, probe);
  const ordered = files.toSorted((left, right) => compareText(left.path, right.path));
  const parsed = readFiles(ordered, limits, report) ?? [];
  const catalogue = new Catalogue(parsed, report);
  const checker = { catalogue, report, limits };
  const definitions = checkDefinitions(checker).sort(
    (left, right) => compareText(left.kind, right.kind) || compareText(left.name, right.name),
  );
  const program = { format: IR_FORMAT, definitions };
  if (report.errorCount === 0) checkBeginnings(program, checker);
  const samples = checkSamples(checker);
  if (report.errorCount === 0) warnOfPartnersIndexes(program, checker);
  const scenarios = checkScenarios(parsed, definitions, checker);
  const texts = new Map(files.map(({ path, text }) => [path, text]));
  return {
    program: report.errorCount > 0 ? null : program,
    scenarios,
    samples,
    diagnostics: report.diagnostics(),
    sources: catalogue.entries.map(({ node }) => sourceOf(node, texts.get(node.span.path) ?? "")),
    references: report.references,
    typedNames: report.typedNames,
    fixes: report.fixes,
  };
}
