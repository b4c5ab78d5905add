import type { Program } from "./definition.js";
import { hashOf } from "./hash.js";
import { versionKey } from "./release.js";
import { stepsOf, withoutNestedSteps } from "./tree.js";

/**
 * By `versionKey`, the latest version of every definition and step that a tenant has ever had.
 * What was removed stays here, so that its numbers are never given to other IR.
 */
export type Lineage = Readonly<Record<string, { readonly version: number; readonly hash: string }>>;

export interface Versioned {
  readonly versions: Readonly<Record<string, number>>;
  readonly lineage: Lineage;
}

/** Versions only rise: older text that is deployed again gets a new one. */
export function assignVersions(program: Program, earlier: Lineage): Versioned {
  const versions: Record<string, number> = {};
  const lineage = { ...earlier };
  for (const [key, ir] of versionedParts(program)) {
    const hash = hashOf(ir);
    const last = earlier[key];
    const version = last?.hash === hash ? last.version : (last?.version ?? 0) + 1;
    versions[key] = version;
    lineage[key] = { version, hash };
  }
  return { versions, lineage };
}

function* versionedParts(program: Program): Generator<[key: string, ir: object]> {
  for (const definition of program.definitions) {
    yield [versionKey(definition.kind, definition.name), definition];
    if (definition.kind !== "workflow" && definition.kind !== "router") continue;
    for (const step of stepsOf(definition.body)) {
      yield [versionKey("step", `${definition.name}.${step.name}`), withoutNestedSteps(step)];
    }
  }
}
