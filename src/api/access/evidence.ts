import { readableFacts } from "../../kernel/transition/facts.js";
import type { ApiStore } from "../../runtime/api-store.js";
import { fieldOf } from "../../values/fields.js";
import type { Access } from "./access.js";
import { partiesAsText } from "./parties.js";

/** Those of the files that the caller stored, or that a task or a fact which they see cites. */
export async function maySeeEvidence(
  store: ApiStore,
  access: Access,
  ids: readonly string[],
): Promise<Set<string>> {
  const { tenant, subject, readsAll, memberships, principal } = access;
  const reader = {
    tenant,
    subject,
    readsAll,
    memberships,
    party: partiesAsText(principal.parties),
    works: access.has("work"),
  };
  const seen = new Set(await store.readSeenEvidence(reader, ids));
  const others = new Set(ids.filter((id) => !seen.has(id)));
  const linked = access.release?.linked;
  if (others.size === 0 || readsAll || !linked) return seen;

  for (const found of await store.readCasesMentioning(reader, [...others])) {
    const caseType = linked.find("case", found.type);
    if (!caseType) continue;
    const readable = [...found.roles, ...found.workingFor]
      .flatMap((name) => linked.find("role", name) ?? [])
      .flatMap((role) => readableFacts(role, caseType));
    // It goes by the fact's type, since a Text that holds an id cites nothing.
    const cited = caseType.fields
      .filter(({ name }) => readable.includes(name))
      .flatMap(({ name, type }) => linked.evidenceIn(type, fieldOf(found.facts, name)));
    for (const id of cited) if (others.has(id)) seen.add(id);
  }
  return seen;
}
