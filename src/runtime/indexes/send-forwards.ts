import type { Command, Relayed } from "../../kernel/commands.js";
import type { Forward } from "../../kernel/frames.js";
import { StaleFinding } from "../../kernel/messages/by-index.js";
import { commandsOf, reachOf } from "../../kernel/messages/forward.js";
import type { CaseAddress, Within } from "../../kernel/rows.js";
import { isRepeatedKey } from "../../store/failures.js";
import { type CaseRef, caseRefOf } from "../case-ref.js";
import { isUnavailable } from "../unavailable.js";
import type { Services } from "../work/services.js";
import type { CopySlots } from "./copy-slots.js";

/** Sends a case's forwards, in order. Gives those that need not be sent again. */
export async function sendForwards(
  { queue, finder, report }: Services,
  copySlots: CopySlots,
  { tenant, address: from }: CaseRef,
  forwards: readonly Forward[],
  repeatRiskMs: number | undefined,
): Promise<Relayed[]> {
  const submit = ({ address, command }: { address: CaseAddress; command: Command }) =>
    queue.submit(caseRefOf(tenant, address), { repeatRiskMs, ...command });

  /** The oldest case collects first, and one at a time, so that they do not race for a message. */
  async function recheck(forward: Forward, within: Within | undefined): Promise<void> {
    const search = { tenant, valueCase: from, within, every: false, messageIds: [] };
    const [finding] = await finder.find([search]);
    for (const { address, command } of commandsOf(from, forward, finding!.keys)) {
      await submit({ address, command });
      await submit({ address, command: { kind: "wake" } });
    }
  }

  async function send(forward: Forward): Promise<Relayed[]> {
    const commands = commandsOf(from, forward);
    const submitAll = () => Promise.allSettled(commands.map(submit));
    const outcomes = await (forward.sends === "copies"
      ? copySlots.hold(commands.length, submitAll)
      : submitAll());
    const errors = outcomes
      .flatMap((it): unknown[] => (it.status === "rejected" ? [it.reason] : []))
      // The case has been pruned, or another has taken a message while it was being redirected.
      .filter((error) => !(error instanceof StaleFinding || isRepeatedKey(error)));
    if (errors.some(isUnavailable)) return [];
    if (errors.length > 0) report(errors[0]);
    const answers = outcomes.flatMap(
      (it) => (it.status === "fulfilled" && it.value.dispatch) || [],
    );
    const error = errors.length > 0 ? "the server's log says why" : undefined;
    return [{ id: forward.id, reach: reachOf(answers), error }];
  }

  const rechecked = new Set<string | undefined>();
  const sent: Promise<Relayed[]>[] = [];
  for (const forward of forwards) {
    if (forward.sends === "recheck" && !rechecked.has(JSON.stringify(forward.within))) {
      rechecked.add(JSON.stringify(forward.within));
      await recheck(forward, forward.within);
    }
    sent.push(send(forward));
  }
  return (await Promise.all(sent)).flat();
}
