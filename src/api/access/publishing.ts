import { keyFacts } from "../../kernel/dispatch/address.js";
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
}

const ANYWHERE: Permit = { name: "*" };

/** Throws FORBIDDEN, alike for a message that is not theirs and for one that does not exist. */
export function permitToPublish(access: Access, message: string): Permit {
  const roles = access.publishes(message);
  if (roles === "anywhere") return ANYWHERE;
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
    name: roles.join(" "),
    guard(current) {
      const facts = factsOf(access, current);
      if (access.rolesOn(current.type, facts).some((role) => roles.includes(role))) return;
      // Another party's case gets the same answer as none.
      throw new Refusal("NOT_FOUND", `there is no such ${current.type} case`);
    },
  };
}

/** A case that does not exist yet is a party's only if its key says so. */
function factsOf({ release }: Access, { version, type, key, facts }: CaseRow): Fields {
  if (version > 0) return facts;
  const caseType = release?.linked.find("case", type);
  return release && caseType ? keyFacts(release, caseType, key) : {};
}
