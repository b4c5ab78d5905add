import { hasErrors } from "../app/diagnostics.js";
import { gitCommit } from "../app/git-commit.js";
import { requireSources } from "../app/sources.js";
import { createApiClient } from "./api-client.js";
import { type DeploymentSummary, describeDeployment } from "./describe-deployment.js";
import { type OutputOptions, printResult } from "./output.js";
import { printDiagnostics } from "./print-diagnostics.js";

const DEPLOY = `mutation ($files: [SourceFile!]!, $dryRun: Boolean, $commit: String) {
  deploy(files: $files, dryRun: $dryRun, commit: $commit) {
    release { number commit }
    diagnostics { severity code message path line column endLine endColumn hint }
    changed { kind name version }
    removed { kind name version }
  }
}`;

export async function run(dir: string, options: OutputOptions & { dryRun?: boolean }) {
  const api = createApiClient();
  const files = await requireSources(dir);
  const variables = JSON.stringify({ files, dryRun: options.dryRun, commit: gitCommit(dir) });
  const { deploy } = await api<{ deploy: DeploymentSummary }>(DEPLOY, variables);
  printDiagnostics(deploy.diagnostics, dir, files);
  printResult(options, deploy, describeDeployment(deploy));
  if (hasErrors(deploy.diagnostics)) process.exitCode = 1;
}
