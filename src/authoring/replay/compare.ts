import { factsType } from "../../kernel/transition/definition-types.js";
import { own } from "../../values/fields.js";
import type { Fields, Value } from "../../values/value.js";
import type { Play } from "./play.js";
import type { Lists, Summary } from "./recording.js";
import { historyOf, listsOf, summaryOf } from "./summary.js";

export interface ReplayDifference {
  readonly what: string;
  readonly before: Value;
  readonly after: Value;
}

/** What a case publishes is not stored with it, so that is compared with `original`, if given. */
export function compare(recorded: Summary, play: Play, original?: Play): ReplayDifference[] {
  const { names, subject, simulation } = play;
  const played = summaryOf(historyOf(subject));
  const { linked } = simulation.releases.current;
  const caseType = linked.find("case", subject.address.type);
  // A fact that is new, and that keeps its default, is no difference.
  const conformed = (facts: Fields) => ({
    ...facts,
    ...(caseType && (linked.conform(factsType(caseType), facts) as Fields)),
  });
  const differences: ReplayDifference[] = [];
  const [factsBefore, factsAfter] = [conformed(recorded.facts), conformed(played.facts)];
  for (const name of namesIn(factsBefore, factsAfter)) {
    const [before, after] = [own(factsBefore, name) ?? null, own(factsAfter, name) ?? null];
    if (!names.areSame(before, after))
      differences.push({ what: `case.${name}`, before, after: names.asRecorded(after) });
  }

  /** Leaves out the items at either end that are the same. */
  function compareLists(label: string, listsBefore: Lists, listsAfter: Lists): void {
    for (const name of namesIn(listsBefore, listsAfter)) {
      const [before, after] = [own(listsBefore, name) ?? [], own(listsAfter, name) ?? []];
      const most = Math.min(before.length, after.length);
      let [head, tail] = [0, 0];
      while (head < most && names.areSame(before[head]!, after[head]!)) head++;
      if (head === before.length && head === after.length) continue;
      while (head + tail < most && names.areSame(before.at(-1 - tail)!, after.at(-1 - tail)!))
        tail++;
      const middle = (list: readonly Value[]) => list.slice(head, list.length - tail);
      const what = `${label} ${name}`;
      differences.push({ what, before: middle(before), after: names.asRecorded(middle(after)) });
    }
  }
  compareLists("state of", recorded.processes, played.processes);
  compareLists("outcomes of", recorded.outcomes, played.outcomes);
  compareLists("sends to", recorded.sends, played.sends);
  if (original) {
    const before = listsOf(original.names.asRecorded(original.published));
    compareLists("publishes of", before, listsOf(play.published));
  }
  return differences;
}

function namesIn(one: object, other: object): Set<string> {
  return new Set([...Object.keys(one), ...Object.keys(other)]);
}
