import { hasErrors } from "../../app/diagnostics.js";
import { requireSources } from "../../app/sources.js";
import type { Diagnostic } from "../../compiler/diagnostic.js";
import type { Difference } from "../../ir/diff.js";
import type { Survey } from "../../runtime/migration/survey.js";
import { createApiClient } from "../api-client.js";
import { asCode } from "../terminal/markdown.js";
import { counted, type OutputOptions, printResult } from "../terminal/output.js";
import { printDiagnostics } from "../terminal/print-diagnostics.js";
import type { Rename } from "./renames.js";

const DIFF = `mutation ($files: [SourceFile!]!, $renames: [Rename!]) {
  deploy(files: $files, dryRun: true) {
    diagnostics { severity code message path line column endLine endColumn hint }
    differences { change kind name parts { change kind name } }
    migrations(renames: $renames) {
      process live examined ready blockers { code step message instances }
    }
  }
}`;

interface Diff {
  readonly diagnostics: readonly Diagnostic[];
  readonly differences: readonly Difference[];
  readonly migrations: readonly Survey[];
}

export async function run(
  dir: string,
  options: OutputOptions & { rename?: Rename[] },
): Promise<void> {
  const api = createApiClient();
  const files = await requireSources(dir);
  const variables = JSON.stringify({ files, renames: options.rename });
  const { deploy: diff } = await api<{ deploy: Diff }>(DIFF, variables);
  printDiagnostics(diff.diagnostics, dir, files);
  printResult(options, diff, asMarkdown(diff));
  if (hasErrors(diff.diagnostics)) process.exitCode = 1;
}

function asMarkdown({ diagnostics, differences, migrations }: Diff): string {
  if (hasErrors(diagnostics)) {
    const errors = diagnostics.filter(({ severity }) => severity === "ERROR");
    const items = errors.map(
      ({ path, line, message }) => `- ${asCode(`${path}:${line}: ${message}`)}`,
    );
    return ["### This cannot be deployed", "", ...items].join("\n");
  }
  const changes = differences.flatMap(({ change, kind, name, parts }) => [
    `- ${change} ${kind} \`${name}\``,
    ...parts.map((part) => `  - ${part.change} ${part.kind} \`${part.name}\``),
  ]);
  return [
    "### Definitions\n",
    ...(changes.length > 0 ? changes : ["Nothing changes."]),
    "\n### Live instances\n",
    ...(migrations.length > 0
      ? migrations.flatMap(describeSurvey)
      : ["None would be left on another release."]),
  ].join("\n");
}

function describeSurvey({ process, live, examined, ready, blockers }: Survey): string[] {
  const instances = counted(live, "live instance");
  const among = examined < live ? `the oldest ${examined} of ${instances}` : instances;
  return [
    `- \`${process}\`: ${ready} of ${among} could migrate`,
    ...blockers.map(({ instances, message }) => `  - ${instances} blocked: ${asCode(message)}`),
  ];
}
