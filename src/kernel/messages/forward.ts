import type { Command, Relayed } from "../commands.js";
import type { Forward } from "../frames.js";
import type { CaseAddress, DispatchRow, Id, Reach } from "../rows.js";
import { raiseAlert } from "../transition/alerts.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";
import { type Key, valueAt } from "./by-index.js";
import { announce, recordDecision, WEIGHT } from "./record.js";

export const NO_REACH: Reach = { reached: 0, kind: "IGNORE", reason: "NO_MATCH" };

/** What a forward sends. `found` is for a recheck: the cases that are now under the value. */
export function commandsOf(
  from: CaseAddress,
  forward: Forward,
  found: readonly Key[] = [],
): { address: CaseAddress; command: Command }[] {
  if (forward.sends === "receipt") return [{ address: forward.to, command: forward.receipt }];
  if (forward.sends === "redirect") {
    return [{ address: forward.to, command: { ...forward.envelope, payload: forward.payload } }];
  }
  const { type, index, value } = valueAt(from);
  const [keys, command]: [readonly Key[], Command] =
    forward.sends === "copies"
      ? [forward.caseKeys, { ...forward.envelope, payload: forward.payload }]
      : [found, { kind: "collect", index, value }];
  return keys.map((key) => ({ address: { type, key }, command }));
}

/** What the cases' answers to copies add up to. */
export function reachOf(answers: readonly DispatchRow[]): Reach {
  return answers.reduce((sum: Reach, { detail }) => {
    const { kind, reason, reached = 1 } = detail.decisions[0]!;
    return addReach(sum, { reached, kind, reason });
  }, NO_REACH);
}

function addReach(sum: Reach, more: Reach): Reach {
  const isHeavier = sum.reached === 0 || WEIGHT[more.kind] > WEIGHT[sum.kind];
  const { kind, reason } = isHeavier ? more : sum;
  return { reached: sum.reached + more.reached, kind, reason };
}

export function acknowledgeForward(
  t: Transition,
  forward: Forward,
  { error, reach }: Relayed,
): void {
  t.drop(forward);
  if (forward.sends === "copies") noteCopiesSent(t, forward.dispatchId, reach ?? NO_REACH);
  if (error === undefined) return;
  const what = "envelope" in forward ? forward.envelope.message : "A kept message";
  raiseAlert(t, NO_SOURCE, `${what} could not be given to a case that it was for: ${error}`);
}

/** Counts copies that have been sent. After the last, the message's record says what they led to. */
function noteCopiesSent(t: Transition, id: Id, reach: Reach): void {
  const dispatch = liveDispatch(t, id);
  if (!dispatch?.detail.fanOut) return;
  const { detail } = dispatch;
  const { forwardsLeft, reach: before } = dispatch.detail.fanOut;
  const fanOut = { forwardsLeft: forwardsLeft - 1, reach: addReach(before, reach) };
  if (fanOut.forwardsLeft > 0) {
    t.put("dispatches", { ...dispatch, detail: { ...detail, fanOut } });
    return;
  }
  const decision = { ...detail.decisions[0]!, ...fanOut.reach };
  const undecided = { ...detail, decisions: [], fanOut: undefined };
  announce(t, dispatch)(decision);
  recordDecision(t, { ...dispatch, kind: null, detail: undecided }, decision, false);
}

export function liveDispatch({ state }: Transition, id: Id): DispatchRow | undefined {
  if (!state.tables.dispatches.has(id)) state.requireKept();
  return state.tables.dispatches.get(id);
}
