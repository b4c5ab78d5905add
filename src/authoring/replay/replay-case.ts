import type { LinkedRelease } from "../../kernel/outcome.js";
import type { TableVersion } from "../../rules/tables/table-version.js";
import { remember } from "../../values/per-type.js";
import { compare, type ReplayDifference } from "./compare.js";
import { Play } from "./play.js";
import type { RecordedTime, Recording } from "./recording.js";

export type Verdict =
  | { readonly is: "same" }
  | { readonly is: "different"; readonly differences: readonly ReplayDifference[] }
  | { readonly is: "incomplete"; readonly why: string };

export interface Definitions {
  /** What is tried out. Its number does not matter. */
  readonly tried: LinkedRelease;
  /** Those of the recording. */
  readonly recorded: (number: number) => LinkedRelease;
  /** The rows that the case had at that moment, or with `isTried` those that it is to have. */
  readonly table: (
    name: string,
    moment: RecordedTime,
    isTried: boolean,
  ) => TableVersion | undefined;
}

/**
 * A difference counts only if the case's own releases give what was recorded. So nothing that its
 * history lacks is put down to the change.
 */
export function replayCase(recording: Recording, definitions: Definitions): Verdict {
  const { play, original } = playTried(recording, definitions);
  const releases = [definitions.tried, ...recording.releases.map(definitions.recorded)];
  const mayPublish = releases.some((it) => remember(publishers, it.program, publishes, it));
  const differences = compare(recording.summary, play, mayPublish ? original() : undefined);
  if (differences.length === 0 && !play.lacks) return { is: "same" };
  if (original().lacks || compare(recording.summary, original()).length > 0)
    return { is: "incomplete", why: "its stored history does not explain how it ran" };
  if (!play.lacks) return { is: "different", differences };
  return { is: "incomplete", why: `${play.lacks} needs a result that was never recorded` };
}

export function playOriginal(recording: Recording, { recorded, table }: Definitions): Play {
  return new Play(recording, { release: recorded, table: (...at) => table(...at, false) });
}

function playTried(
  recording: Recording,
  definitions: Definitions,
): { play: Play; original: () => Play } {
  const { tried, recorded, table } = definitions;
  let asRecorded: Play | undefined;
  const original = () => (asRecorded ??= playOriginal(recording, definitions));
  // A migration is played too. The definitions stand for its target, and for all later releases.
  const targets = recording.inputs.flatMap((it) => (it.kind === "migrate" ? it.toRelease : []));
  const last = targets.at(-1);
  const standIn = last === undefined ? tried : { ...tried, number: last };
  const newest = Math.max(...targets);
  const release = (number: number) =>
    number === last || number > newest ? standIn : recorded(number);
  const play = new Play(recording, { release, original, table: (...at) => table(...at, true) });
  return { play, original };
}

const publishers = new WeakMap<object, boolean>();

function publishes({ program }: LinkedRelease): boolean {
  const ofCases = program.definitions.filter(
    ({ kind }) => kind === "process" || kind === "workflow",
  );
  return JSON.stringify(ofCases).includes('"kind":"publish"');
}
