import { partyAsFact } from "../../rules/party.js";
import { fieldOf } from "../../values/fields.js";
import type { Publish } from "../commands.js";
import type { DispatchRow, TaskRow, Within } from "../rows.js";
import type { Transition } from "../transition/transition.js";
import { isWithin } from "./by-index.js";
import { sentId } from "./message-id.js";

/*
 * A partner's message may be kept until after its case has gone to another party. It must not then
 * go to a step that the new party sees.
 */

/** The scope facts by which the case is the sender's now. Undefined for the tenant's own message. */
export function scopesOfSender(t: Transition, dispatch: DispatchRow, { by }: Publish) {
  const named = by?.within ?? scopesNaming(t, dispatch);
  if (!named) return undefined;
  const { facts } = t.state.case;
  return Object.fromEntries(
    Object.entries(named).flatMap(([fact, parties]) => {
      const party = fieldOf(facts, fact);
      return party !== undefined && parties.includes(party) ? [[fact, [party]]] : [];
    }),
  ) as Within;
}

/** Whether the case has left the message's sender, and the task's role shows it to their successor. */
export function isFromFormerParty(t: Transition, task: TaskRow, dispatch: DispatchRow): boolean {
  const { type, facts, ledger } = t.state.case;
  const sentWithin = dispatch.detail.keptFor?.within;
  const within = sentWithin ?? scopesNaming(t, dispatch);
  if (!within || isWithin(facts, within)) return false;
  const scopes = t.releases.current.linked.find("role", task.role)?.scopes ?? [];
  return scopes.some(
    ({ caseType, fact }) =>
      caseType === type &&
      Object.hasOwn(within, fact) &&
      // An earlier version did not note whether the case was the sender's.
      (sentWithin !== undefined || (ledger.changed[fact] ?? 0) >= dispatch.version),
  );
}

/** The sender's party, under the scope of each role that may send the message. */
function scopesNaming(t: Transition, { messageId, message }: DispatchRow): Within | undefined {
  const { party } = sentId(messageId);
  if (party === undefined) return undefined;
  const { linked } = t.releases.current;
  const caseType = linked.get("case", t.state.case.type);
  return Object.fromEntries(
    linked
      .all("role")
      .filter(({ publishes, begins }) => publishes.includes(message!) || begins?.includes(message!))
      .flatMap(({ scopes }) => scopes.filter((scope) => scope.caseType === caseType.name))
      .map(({ fact }) => [fact, [partyAsFact(linked, caseType, fact, party) ?? []].flat()]),
  );
}
