import type { LinkedRelease } from "../outcome.js";
import type { CaseAddress } from "../rows.js";
import { textOfValue } from "../transition/index-values.js";
import { keyFacts } from "./address.js";
import { VALUE_CASE, valueCaseOf } from "./by-index.js";

/** The key of a value's case as a caller writes it, in the form in which it is stored. */
export function addressValue(release: LinkedRelease, key: readonly string[]): CaseAddress {
  const [type = "", name, text] = key;
  const caseType = release.linked.find("case", type);
  const index = caseType?.indexes?.find((it) => it.name === name);
  if (!caseType || !index || text === undefined) return { type: VALUE_CASE, key };
  const keyedByValue = { ...caseType, key: [index.name], fields: [index] };
  const value = keyFacts(release, keyedByValue, [text])[index.name]!;
  return valueCaseOf(type, { index: index.name, value: textOfValue(value) });
}
