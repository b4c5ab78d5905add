import { hasErrors } from "../../app/diagnostics.js";
import type { Diagnostic } from "../../compiler/diagnostic.js";

export interface DeploymentSummary {
  readonly release: { readonly number: number } | null;
  readonly diagnostics: readonly Diagnostic[];
  readonly changed: readonly VersionedName[];
  readonly removed: readonly VersionedName[];
}

interface VersionedName {
  readonly kind: string;
  readonly name: string;
  readonly version: number;
}

export function describeDeployment(deployment: DeploymentSummary): string {
  const { release, diagnostics, changed, removed } = deployment;
  if (hasErrors(diagnostics)) return "Nothing was deployed.";
  const changes = [
    ...changed.map(({ kind, name, version }) => `  ${kind} ${name}, version ${version}`),
    ...removed.map(({ kind, name }) => `  ${kind} ${name}, removed`),
  ];
  if (changes.length === 0) {
    return release ? `Nothing changed: release ${release.number} stays.` : "Nothing would change.";
  }
  const heading = release ? `Deployed release ${release.number}:` : "A deploy would change:";
  return [heading, ...changes].join("\n");
}
