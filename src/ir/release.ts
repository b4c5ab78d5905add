import { remember } from "../values/per-type.js";
import type { Definition, Program } from "./definition.js";

/** Every definition of a tenant at one deploy. */
export interface Release {
  readonly number: number;
  readonly program: Program;
  /** By `versionKey`. A version that is absent is 1. */
  readonly versions: Readonly<Record<string, number>>;
  /** The keys that only earlier releases had. Absent where those are not known. */
  readonly removed?: readonly string[];
}

/** A step's name is `WORKFLOW.step`. */
export function versionKey(kind: Definition["kind"] | "const" | "step", name: string): string {
  return `${kind} ${name}`;
}

export function versionOf(release: Release, kind: Definition["kind"], name: string): number {
  return sorted(release).ofDefinitions.get(kind)?.get(name) ?? 1;
}

export function stepVersionOf(release: Release, workflow: string, step: string): number {
  return sorted(release).ofSteps.get(workflow)?.get(step) ?? 1;
}

/** By kind or by workflow, and then by name, so that a task need not build a key to look one up. */
type Sorted = Record<"ofDefinitions" | "ofSteps", Map<string, Map<string, number>>>;

const known = new WeakMap<Release["versions"], Sorted>();

function sorted({ versions }: Release): Sorted {
  return remember(known, versions, sort, versions);
}

function sort(versions: Release["versions"]): Sorted {
  const all: Sorted = { ofDefinitions: new Map(), ofSteps: new Map() };
  for (const [key, version] of Object.entries(versions)) {
    const [kind, name, ...path] = key.split(/[ .]/) as [string, string, ...string[]];
    const step = path.length > 0 ? path.join(".") : undefined;
    const [groups, group] = step ? [all.ofSteps, name] : [all.ofDefinitions, kind];
    groups.set(group, (groups.get(group) ?? new Map<string, number>()).set(step ?? name, version));
  }
  return all;
}
