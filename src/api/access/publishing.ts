import { keyFacts } from "../../kernel/messages/address.js";
import type { CaseRow } from "../../kernel/rows.js";
import type { Guard } from "../../runtime/engine.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { quote } from "../../values/text.js";
import type { Fields } from "../../values/value.js";
import type { Access } from "./access.js";

/** Where a caller may publish a message. Two with the same `name` are the same. */
export interface Permit {
  readonly name: string;
  /** Absent if any case will do. */
  readonly guard?: Guard;
  /** Under whose message ids. Absent for the tenant's own. */
  readonly party: string | undefined;
}

/** Throws FORBIDDEN, alike for a message that is not theirs and for one that does not exist. */
export function permitToPublish(access: Access, message: string): Permit {
  const roles = access.publishes(message);
  const party = partyOf(access, message);
  if (roles === "anywhere") return { name: `* ${party}`, party };
  if (roles.length === 0) {
    const hint = didYouMean(
      message,
      access.messages.map(({ name }) => name),
    );
    throw new Refusal("FORBIDDEN", `none of your roles publishes ${quote(message)}${hint}`, [
      "message",
    ]);
  }
  return {
    name: JSON.stringify([roles, party]),
    party,
    guard(current) {
      const facts = factsOf(access, current);
      if (access.rolesOn(current.type, facts).some((role) => roles.includes(role))) return;
      // Another party's case gets the same answer as none.
      throw new Refusal("NOT_FOUND", `there is no such ${current.type} case`);
    },
  };
}

/** As a scope's fact holds it, so that `acme` and `ACME` are one party where that fact is a `Code`. */
function partyOf({ principal, release, memberships }: Access, message: string): string | undefined {
  if (!principal.party) return undefined;
  const type = release?.linked.find("message", message)?.caseType;
  const value = memberships.find(({ caseType, scope }) => caseType === type && scope)?.scope?.value;
  return typeof value === "string" || typeof value === "number" ? String(value) : principal.party;
}

/** A case that does not exist yet is a party's only if its key says so. */
function factsOf({ release }: Access, { version, type, key, facts }: CaseRow): Fields {
  if (version > 0) return facts;
  const caseType = release?.linked.find("case", type);
  return release && caseType ? keyFacts(release, caseType, key) : {};
}
