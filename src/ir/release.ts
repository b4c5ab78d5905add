import type { Definition, Program } from "./definition.js";

/** Every definition of a tenant at one deploy. */
export interface Release {
  readonly number: number;
  readonly program: Program;
  /** By `versionKey`. A version that is absent is 1. */
  readonly versions: Readonly<Record<string, number>>;
}

/** A step's name is `WORKFLOW.step`. */
export function versionKey(kind: Definition["kind"] | "step", name: string): string {
  return `${kind} ${name}`;
}

export function versionOf(
  release: Release,
  kind: Definition["kind"] | "step",
  name: string,
): number {
  return release.versions[versionKey(kind, name)] ?? 1;
}
