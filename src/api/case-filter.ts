import type { CaseType } from "../ir/definition.js";
import type { LinkedRelease } from "../kernel/outcome.js";
import type { CaseFilter, FactTest } from "../store/reads/cases.js";
import { isDataObject } from "../values/check-size.js";
import { equal } from "../values/equal.js";
import { withNormalNames } from "../values/fields.js";
import { Refusal } from "../values/refusal.js";
import { didYouMean } from "../values/suggest.js";
import { quote } from "../values/text.js";
import type { Fields } from "../values/value.js";
import type { Access } from "./access/access.js";
import { requireName } from "./access/names.js";

/**
 * The `type` and `facts` arguments of `cases`, with each value in its fact's canonical form. A fact
 * that the caller may not read gets the same error as one that does not exist.
 */
export function caseFilter(access: Access, type: string | null, facts: unknown): CaseFilter {
  requireName(access, "case", type, ["type"]);
  const given = facts ?? {};
  if (!isDataObject(given)) {
    throw new Refusal("BAD_USER_INPUT", "`facts` must be an object of facts by name", ["facts"]);
  }
  const wanted = withNormalNames(given);
  const names = Object.keys(wanted);
  if (names.length === 0) return type === null ? null : [{ type, facts: [] }];

  const { release } = access;
  if (!release) return [];
  let candidates = release.linked.all("case").filter(({ name }) => name === (type ?? name));
  const readable = ({ name, fields }: CaseType) =>
    fields.map((field) => field.name).filter((fact) => access.readsFact(name, fact));
  for (const fact of names) {
    const known = candidates.flatMap(readable);
    candidates = candidates.filter((candidate) => readable(candidate).includes(fact));
    if (candidates.length === 0) {
      const message = `no such case has a fact ${quote(fact)}${didYouMean(fact, known)}`;
      throw new Refusal("BAD_USER_INPUT", message, ["facts", fact]);
    }
  }

  // Two types may give one name to facts of different types. It is enough that one fits.
  const refusals: Refusal[] = [];
  const filter = candidates.flatMap((candidate) => {
    try {
      return { type: candidate.name, facts: testsOf(release, candidate, wanted) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.push(new Refusal(error.code, error.message, ["facts", ...(error.path ?? [])]));
      return [];
    }
  });
  if (filter.length === 0) throw refusals[0];
  return filter;
}

function testsOf(
  { linked, number }: LinkedRelease,
  caseType: CaseType,
  wanted: object,
): FactTest[] {
  const fields = caseType.fields.filter(({ name }) => Object.hasOwn(wanted, name));
  const values = linked.decode({ kind: "struct", fields }, wanted, Date.now()) as Fields;
  return fields.map(({ name, default: initial = null }) => {
    const value = values[name] ?? null;
    return { name, value, orAbsent: number > 1 && equal(value, initial) };
  });
}
