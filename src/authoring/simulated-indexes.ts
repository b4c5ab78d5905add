import type { ByIndex, Command } from "../kernel/commands.js";
import { commandsToCollect, type KeptMessage } from "../kernel/dispatch/arrivals.js";
import {
  type IndexLookup,
  isFoundBy,
  isWithin,
  type Key,
  valueAt,
  valueCaseOf,
} from "../kernel/messages/by-index.js";
import { inForm } from "../kernel/messages/message-id.js";
import type { CaseAddress } from "../kernel/rows.js";
import { standingOf } from "../kernel/transition/index-values.js";
import type { SimulatedCase } from "./simulated-case.js";
import type { Simulation } from "./simulation.js";

/* What the store's queries would find of a simulation's cases. */

export function keysUnder(
  { cases, releases }: Simulation,
  valueCase: CaseAddress,
  within: ByIndex["within"],
): Key[] {
  const { type, index, value } = valueAt(valueCase);
  return [...cases.values()]
    .map(({ state }) => state.case)
    .filter((row) => row.type === type)
    .filter((row) => isFoundBy(releases.current, standingOf(row), { index, value, within }))
    .map(({ key }) => key);
}

export function findByIndex(
  simulation: Simulation,
  valueCase: CaseAddress,
  { messageId, by }: { readonly messageId: string; readonly by?: ByIndex | undefined },
): IndexLookup {
  const holder = holderOf(simulation, messageId)?.address;
  return { keys: keysUnder(simulation, valueCase, by?.within), holder };
}

/** What a case that has come under new values must be given first. */
export function commandsOwedTo(simulation: Simulation, { state }: SimulatedCase): Command[] {
  const { type, facts, ledger } = state.case;
  const kept = new Set(
    (ledger.arriving ?? []).flatMap((it) => simulation.findCase(valueCaseOf(type, it)) ?? []),
  );
  const messages = [...kept]
    .flatMap(({ address, state: { tables } }): KeptMessage[] =>
      tables.dispatches.values().map((dispatch) => ({ value: valueAt(address).value, dispatch })),
    )
    .filter(({ dispatch: { messageId, detail } }) => {
      const isOnOffer = detail.keptFor && detail.keptUntil! > simulation.clock.now;
      if (!isOnOffer || !isWithin(facts, detail.keptFor.within)) return false;
      return !holderOf(simulation, inForm(messageId, "taken"));
    });
  return commandsToCollect(
    messages.sort((one, other) => one.dispatch.id - other.dispatch.id),
    true,
  );
}

function holderOf({ cases }: Simulation, messageId: string): SimulatedCase | undefined {
  return [...cases.values()].find((subject) => subject.dispatchOf(messageId));
}
