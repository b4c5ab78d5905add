import { keyFacts } from "../../kernel/messages/address.js";
import type { CaseRow, Within } from "../../kernel/rows.js";
import type { Caller, Guard } from "../../runtime/engine.js";
import { partyAsFact } from "../../rules/party.js";
import { fieldOf } from "../../values/fields.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { normalText, quote } from "../../values/text.js";
import type { Fields } from "../../values/value.js";
import type { Access } from "./access.js";

/** Where a caller may publish a message. Two with the same `name` are the same. */
export interface Permit extends Pick<Caller, "guard" | "party" | "scopeFacts" | "within"> {
  readonly name: string;
}

/** Throws FORBIDDEN, alike for a message that is not theirs and for one that does not exist. */
export function requirePublishable(access: Access, message: string): void {
  if (access.mayPublish(message)) return;
  const names = access.messages.map(({ name }) => name);
  const why = `none of your roles publishes ${quote(message)}${didYouMean(message, names)}`;
  throw new Refusal("FORBIDDEN", why, ["message"]);
}

/** For a caller who acts for one party or none (see `Access.actingFor`), unless it is by index. */
export function permitToPublish(access: Access, message: string): Permit {
  const roles = access.publishes(message);
  const [own] = access.principal.parties;
  const party = own && asScopeHoldsIt(access, message, own);
  if (roles === "anywhere") return { name: `* ${party}`, party };
  const { by, caseType } = access.release?.linked.find("message", message) ?? {};
  if (by !== undefined) {
    const within = casesOfParties(access, caseType!, roles);
    return { name: JSON.stringify([party, within]), party, within };
  }

  const isOwnCase = (current: CaseRow) =>
    access.rolesOn(current.type, factsOf(access, current)).some((role) => roles.includes(role));
  const scopeFacts = scopeFactsOf(access, message);
  const guard: Guard = (current, isRepeat) => {
    if (isOwnCase(current)) return;
    // Another party's case gets the same answer as none.
    if (!scopeFacts || keyNamesAnother(access, current, scopeFacts)) {
      throw new Refusal("NOT_FOUND", `there is no such ${current.type} case`);
    }
    if (current.version > 0 && !isRepeat) throw new Refusal("CONFLICT", "this key is taken");
  };
  return { name: JSON.stringify([roles, party, scopeFacts]), party, guard, scopeFacts };
}

/** The one of the caller's parties that they name, in any spelling that the scope's fact allows. */
export function namedParty(access: Access, message: string, given: string): string {
  const wanted = asScopeHoldsIt(access, message, normalText(given));
  const { parties } = access.principal;
  const party = parties.find((each) => asScopeHoldsIt(access, message, each) === wanted);
  if (party !== undefined) return party;
  const why = `party: ${quote(given)} is not one of your parties${didYouMean(given, parties)}`;
  throw new Refusal("FORBIDDEN", why, ["party"]);
}

/** So that `acme` and `ACME` are one party where the scope's fact is a `Code`. */
function asScopeHoldsIt({ release, roles }: Access, message: string, party: string): string {
  const type = release?.linked.find("message", message)?.caseType;
  const scope = roles.flatMap(({ scopes }) => scopes).find(({ caseType }) => caseType === type);
  if (!release || !scope) return party;
  const { linked } = release;
  const value = partyAsFact(linked, linked.get("case", scope.caseType), scope.fact, party);
  return typeof value === "string" || typeof value === "number" ? String(value) : party;
}

/** The cases on which the caller holds one of these scoped roles. */
function casesOfParties({ memberships }: Access, type: string, roles: readonly string[]): Within {
  return Object.fromEntries(
    memberships.flatMap(({ role, caseType, scope }) =>
      scope && caseType === type && roles.includes(role) ? [[scope.fact, scope.values]] : [],
    ),
  );
}

/** What makes a new case the caller's, if they may begin one with the message. */
function scopeFactsOf(access: Access, message: string): Fields | undefined {
  const type = access.release?.linked.find("message", message)?.caseType;
  const roles = access.begins(message);
  const facts = access.memberships.flatMap(({ role, caseType, scope }) =>
    scope && caseType === type && roles.includes(role) ? [[scope.fact, scope.values[0]!]] : [],
  );
  return facts.length > 0 ? (Object.fromEntries(facts) as Fields) : undefined;
}

function keyNamesAnother(access: Access, current: CaseRow, scopeFacts: Fields): boolean {
  return Object.entries(factsInKey(access, current)).some(
    ([fact, value]) => (fieldOf(scopeFacts, fact) ?? value) !== value,
  );
}

/** A case that does not exist yet is a party's only if its key says so. */
function factsOf(access: Access, current: CaseRow): Fields {
  return current.version > 0 ? current.facts : factsInKey(access, current);
}

export function factsInKey(
  { release }: Access,
  { type, key }: Pick<CaseRow, "type" | "key">,
): Fields {
  const caseType = release?.linked.find("case", type);
  return release && caseType ? keyFacts(release, caseType, key) : {};
}
