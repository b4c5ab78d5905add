import { fieldOf } from "../../values/fields.js";
import { Refusal } from "../../values/refusal.js";
import type { Fields } from "../../values/value.js";
import type { NewDecision } from "../messages/record.js";
import { writeFacts } from "../transition/facts.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";

/**
 * A partner's message on a new case, under `begins`. Unless it begins a case that is theirs it is
 * refused, since anything that it left would take up the key, or reach a later case of somebody else.
 */
export function beginForParty(
  t: Transition,
  scopeFacts: Fields,
  offer: () => NewDecision,
): NewDecision {
  writeFacts(t, t.releases.current, scopeFacts, NO_SOURCE, {});
  const decision = offer();
  const { type, facts } = t.state.case;
  if (decision.kind !== "ASSIGN") {
    const why = "payload: no `begin` rule takes the message with these values";
    throw new Refusal("BAD_USER_INPUT", why, ["payload"]);
  }
  if (!Object.entries(scopeFacts).some(([fact, party]) => fieldOf(facts, fact) === party)) {
    throw new Refusal("FORBIDDEN", `this would begin a ${type} that is not your party's`);
  }
  return decision;
}
