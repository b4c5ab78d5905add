import type { LinkedRelease } from "../outcome.js";
import { factsAs } from "./conformed-facts.js";
import { checkIndexes } from "./index-values.js";
import type { Transition } from "./transition.js";

/** The case's `ensure` rules and indexes, which may span facts, so they run after all of a rule's writes. */
export function checkCaseRules(t: Transition, release: LinkedRelease): void {
  checkIndexes(t);
  const caseType = release.linked.find("case", t.state.case.type);
  if (!caseType?.ensure.length) return;
  release.linked.validateOwnRules(caseType.name, factsAs(release, t.state.case), t.now);
}
