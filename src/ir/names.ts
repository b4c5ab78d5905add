import { Refusal } from "../values/refusal.js";
import { didYouMean } from "../values/suggest.js";
import { normalText, quote } from "../values/text.js";
import type { Definition } from "./definition.js";
import { versionKey, type Release } from "./release.js";

/** What a caller may name in an argument. */
export type NameKind = Definition["kind"] | "step";

type Named = Pick<Release, "versions" | "removed">;

/**
 * Of `step` or `WORKFLOW.step`, either of which may have `.undo` after it. A step's own name may
 * have dots, so only the steps that there have been tell whether it begins with a workflow's.
 */
export function splitStep(release: Named, name: string): { workflow?: string; step: string } {
  const isQualified = namesEverOf(release, "step").some(
    (it) => name === it || name === `${it}.undo`,
  );
  return isQualified ? splitWorkflow(name) : { step: name };
}

/** Of `WORKFLOW.step`. */
export function splitWorkflow(name: string): { workflow: string; step: string } {
  const dot = name.indexOf(".");
  return { workflow: name.slice(0, dot), step: name.slice(dot + 1) };
}

/** The names that this release or an earlier one has had. Those of steps are `WORKFLOW.step`. */
export function namesEverOf({ versions, removed = [] }: Named, kind: NameKind): string[] {
  const prefix = versionKey(kind, "");
  return [...Object.keys(versions), ...removed]
    .filter((key) => key.startsWith(prefix))
    .map((key) => key.slice(prefix.length));
}

/** All the ways in which a caller may write these steps. */
export function spellingsOfSteps(steps: readonly string[]): string[] {
  return steps
    .flatMap((name) => [splitWorkflow(name).step, name])
    .flatMap((it) => [it, `${it}.undo`]);
}

/** A name that no release has had would match nothing, and its mistake would go unnoticed. */
export function requireEverNamed(
  release: Named,
  kinds: readonly [NameKind, ...NameKind[]],
  name: string,
  path: readonly (string | number)[],
): void {
  if (kinds.some((kind) => Object.hasOwn(release.versions, versionKey(kind, name)))) return;
  const names = kinds.flatMap((kind) => namesEverOf(release, kind));
  const known = kinds[0] === "step" ? spellingsOfSteps(names) : names;
  if (!known.includes(name)) throw unknownName(kinds[0], name, known, path);
}

/** Before the first deploy any role is taken, since the key may be needed to make that deploy. */
export function requireRolesOfKey(
  release: Named | null | undefined,
  roles: readonly string[],
): void {
  if (!release) return;
  roles.forEach((role, at) => requireEverNamed(release, ["role"], normalText(role), ["roles", at]));
}

export function unknownName(
  kind: NameKind,
  name: string,
  candidates: readonly string[],
  path: readonly (string | number)[],
): Refusal {
  const noun = kind === "case" ? "case type" : kind;
  const message = `there is no ${noun} ${quote(name)}${didYouMean(name, candidates)}`;
  return new Refusal("BAD_USER_INPUT", message, path);
}
