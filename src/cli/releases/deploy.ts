import { hasErrors } from "../../app/diagnostics.js";
import { gitCommit } from "../../app/git-commit.js";
import { requireSources } from "../../app/sources.js";
import { createApiClient } from "../api-client.js";
import { bindChannels, changedBindings } from "./bind-channels.js";
import { type DeploymentSummary, describeDeployment } from "./describe-deployment.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
import { printDiagnostics } from "../terminal/print-diagnostics.js";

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
  const changed = await changedBindings(api, dir);
  const variables = JSON.stringify({ files, dryRun: options.dryRun, commit: gitCommit(dir) });
  const { deploy } = await api<{ deploy: DeploymentSummary }>(DEPLOY, variables);
  printDiagnostics(deploy.diagnostics, dir, files);
  const failed = hasErrors(deploy.diagnostics);
  const bindings = failed ? [] : changed;
  if (!options.dryRun) await bindChannels(api, bindings);
  const verb = options.dryRun ? "Would bind" : "Bound";
  const lines = bindings.map(({ channel, connector }) => `${verb} ${channel} to ${connector}.`);
  const result = { ...deploy, ...(bindings.length > 0 && { bindings }) };
  printResult(options, result, [describeDeployment(deploy), ...lines].join("\n"));
  if (failed) process.exitCode = 1;
}
