import type { Contract } from "../../ir/contract.js";
import type { Definition } from "../../ir/definition.js";
import { type Release, versionKey, versionOf } from "../../ir/release.js";
import type { StoredRelease } from "../../store/deploy/releases.js";

export interface DeployedDefinition {
  readonly kind: Definition["kind"];
  readonly name: string;
  readonly version: number;
  readonly source: string;
  /** Its `///` comment. */
  readonly doc: string | null;
  readonly ir: Definition;
  /** Only a process has one. */
  readonly contract: Contract | null;
}

export function definitionsOf(
  release: Release & Pick<StoredRelease, "sources" | "contracts">,
): DeployedDefinition[] {
  const sources = new Map(release.sources.map((it) => [versionKey(it.kind, it.name), it]));
  const contracts = new Map(release.contracts.map((it) => [it.processCode, it]));
  return release.program.definitions.map((ir) => {
    const { kind, name } = ir;
    const source = sources.get(versionKey(kind, name));
    return {
      kind,
      name,
      version: versionOf(release, kind, name),
      source: source?.text ?? "",
      doc: source?.doc ?? null,
      ir,
      contract: (kind === "process" && contracts.get(name)) || null,
    };
  });
}
