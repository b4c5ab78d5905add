import type { Index } from "../../ir/definition.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { remember } from "../../values/per-type.js";
import type { Command } from "../commands.js";
import { isFoundBy } from "../messages/by-index.js";
import { inForm } from "../messages/message-id.js";
import type { CaseRow, DispatchRow, IndexValue } from "../rows.js";
import { indexChanges, standingIn, standingOf } from "../transition/index-values.js";
import type { Transition } from "../transition/transition.js";

/*
 * A case that has come under a value takes no other message until it has collected those that were
 * kept for the value. They are read once its entry has committed, and given to it as commands.
 */

/** A message in the case of its value. */
export interface KeptMessage {
  readonly value: string;
  readonly dispatch: DispatchRow;
}

interface Collecting {
  /** Those whose values may have kept messages. */
  readonly indexes: readonly Index[];
  readonly scopeFacts: readonly string[];
}

/** The values that the case has come under since `before`, and that may have messages for it. */
export function arrivalsSince(t: Transition, before: CaseRow): readonly IndexValue[] {
  const release = t.releases.current;
  const collecting = remember(known, release.linked, collectingIn, release.linked).get(before.type);
  if (!collecting) return [];
  // To its new party's messages, the case is new under all its values.
  const changedHands = collecting.scopeFacts.some(
    (fact) => before.facts[fact] !== t.state.case.facts[fact],
  );
  const earlier = changedHands ? { row: before, isLive: false } : standingOf(before);
  return indexChanges(release, earlier, standingIn(t), collecting.indexes).added;
}

export function noteArrivals(t: Transition, values: readonly IndexValue[]): void {
  if (values.length === 0) return;
  t.note({ arriving: values.concat(t.state.case.ledger.arriving ?? []) });
}

/** The case of a value has kept a message, perhaps just after this case looked for any. */
export function collect(t: Transition, { index, value }: IndexValue): void {
  if (isFoundBy(t.releases.current, standingIn(t), { index, value })) {
    noteArrivals(t, [{ index, value }]);
  }
}

/** The commands that give a case these messages, which are oldest first. */
export function commandsToCollect(kept: readonly KeptMessage[], isAll: boolean): Command[] {
  const commands = kept.map(({ value, dispatch }): Command => {
    const { decisions, index, keptFor, thread, waitToken, model } = dispatch.detail;
    const { within, ...sender } = keptFor!;
    return {
      kind: "publish",
      message: dispatch.message!,
      messageId: inForm(dispatch.messageId, "taken"),
      payload: dispatch.payload,
      release: decisions[0]!.release,
      by: { index: index!, value, within },
      keptAs: dispatch.id,
      thread,
      waitToken,
      model,
      ...sender,
    };
  });
  return isAll ? [...commands, { kind: "collected" }] : commands;
}

const known = new WeakMap<LinkedProgram, Map<string, Collecting>>();

/** By case type. A message that no longer has a `keep` may have had one. */
function collectingIn(linked: LinkedProgram): Map<string, Collecting> {
  const byType = new Map<string, Collecting>();
  const scopes = linked.all("role").flatMap((role) => role.scopes);
  for (const { name, indexes: all = [] } of linked.all("case")) {
    const messages = linked.all("message").filter((it) => it.caseType === name && !it.every);
    const indexes = all.filter((index) => messages.some(({ by }) => by === index.name));
    const scopeFacts = scopes.flatMap(({ caseType, fact }) => (caseType === name ? fact : []));
    if (indexes.length > 0) byType.set(name, { indexes, scopeFacts });
  }
  return byType;
}
