/*
 * Whatever a flow names goes by the name of its call first: the step `got` of the call `si` is
 * `si.got`. What a step leaves beside its result has a dot too, as in `si.got.actor`.
 */

/** What a step may leave beside its result, each under the name `step.note`. */
export const STEP_NOTES = ["actor", "reason", "error", "errorCode"];

/** With no call, the name as it is. */
export function nameInCall(call: string | undefined, name: string): string {
  return call === undefined ? name : `${call}.${name}`;
}

/** `outer.si.got` is `got` in `outer.si`. */
export function splitLast(name: string): [before: string | undefined, last: string] {
  const dot = name.lastIndexOf(".");
  return [dot < 0 ? undefined : name.slice(0, dot), name.slice(dot + 1)];
}

/**
 * The step whose note this may be. `si.reason` may instead be a value of the flow that `si` calls,
 * so look for a value of that very name first.
 */
export function stepOfNote(name: string): string | undefined {
  const [step, note] = splitLast(name);
  return STEP_NOTES.includes(note) ? step : undefined;
}

/** A step with the keys of its branch: `slot["k"]`. */
export function stepNameOf(name: string, keys: readonly string[]): string {
  return name + keys.map((key) => `[${JSON.stringify(key)}]`).join("");
}

export function parseStepName(given: string): { name: string; keys: string[] } {
  const keyed = [...given.matchAll(/\[\s*("(?:[^"\\]|\\["\\])*"|\d+)\s*\]/g)];
  const keys = keyed.map(([, key]) => key!.replace(/^"|"$|\\(.)/g, "$1"));
  return { name: given.slice(0, keyed[0]?.index).trim(), keys };
}
