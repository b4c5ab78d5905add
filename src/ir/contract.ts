import { findDefinition } from "./catalog.js";
import type { Process } from "./definition.js";
import { workflowsOf } from "./references.js";
import { type Release, versionOf } from "./release.js";

/** What the world outside may rely on about a process. */
export interface Contract {
  readonly processCode: string;
  readonly version: number;
  readonly correlation: { readonly businessType: string; readonly keyFields: readonly string[] };
  readonly workflows: readonly {
    readonly code: string;
    readonly version: number;
    readonly ownerRole: string;
  }[];
  /** The earlier versions from which any instance can migrate with no renames or results. */
  readonly compatibleVersions: readonly number[];
}

export function contractOf(
  release: Release,
  process: Process,
  compatibleVersions: readonly number[],
): Contract {
  const keyFields = findDefinition(release.program, "case", process.caseType)?.key ?? [];
  return {
    processCode: process.name,
    version: versionOf(release, "process", process.name),
    correlation: { businessType: process.caseType, keyFields },
    workflows: workflowsOf(release.program, process).map(({ name, owner }) => ({
      code: name,
      version: versionOf(release, "workflow", name),
      ownerRole: owner,
    })),
    compatibleVersions,
  };
}
