import { isList, own } from "../../values/fields.js";
import { addedBy, isLongList, listEdits } from "../../values/list-edits.js";
import { sizeOf } from "../../values/size-of.js";
import type { Fields, Value } from "../../values/value.js";
import type { CaseEvent, FactEdit } from "../events.js";
import type { CaseRow, Ledger } from "../rows.js";

/** A shorter list is recorded whole, unless it has only been added to. */
const EDITED_LIST_BYTES = 4096;
/** What an edit takes, apart from its values. */
const EDIT_BYTES = 64;

export interface Abridged {
  readonly events: CaseEvent[];
  readonly edited: Ledger["edited"];
}

/**
 * Records what has happened to a long list in place of the list, whose audit would otherwise grow
 * with the square of its length. A reader makes the list from the last event that has it whole. So
 * it is recorded whole at its first edit, and whenever the changes since then outweigh it.
 */
export function abridgeLists(events: CaseEvent[], { facts, ledger }: CaseRow): Abridged {
  const isLong = (value: Value) => isLongList(value);
  const writesLongList = ({ kind, data }: CaseEvent) =>
    kind === "FACTS_CHANGED" && Object.values(data.facts).some(isLong);
  if (!ledger.edited && !events.some(writesLongList)) return { events, edited: undefined };

  const latest = new Map<string, Value>();
  const edited = new Map(Object.entries(ledger.edited ?? {}));

  function changeOf(fact: string, list: Value, isGivenWhole: boolean) {
    const before = latest.has(fact) ? latest.get(fact) : own(facts, fact);
    const sinceWhole = edited.get(fact);
    latest.set(fact, list);
    edited.delete(fact);
    if (!isLongList(before) || !isList(list)) return undefined;
    const edits = listEdits(before, list);
    const bytes = (sinceWhole ?? 0) + sizeOf(addedBy(edits)) + edits.length * EDIT_BYTES;
    if (edits[0]?.at === before.length) {
      if (sinceWhole !== undefined) edited.set(fact, bytes);
      return { appended: edits[0].values };
    }
    if (edits.length === 0 || sizeOf(list) < EDITED_LIST_BYTES) return undefined;
    const isAbridged = sinceWhole !== undefined && bytes < sizeOf(list) && !isGivenWhole;
    edited.set(fact, isAbridged ? bytes : 0);
    return isAbridged ? { edit: { fact, size: sizeOf(list), edits } } : undefined;
  }

  function abridge(event: CaseEvent<"FACTS_CHANGED">): CaseEvent {
    const whole: [string, Value][] = [];
    const appended: [string, Value][] = [];
    const lists: FactEdit[] = [];
    for (const [fact, value] of Object.entries(event.data.facts)) {
      // A replay gives an operator's correction again, and reads it from its event.
      const change = changeOf(fact, value, event.data.reason !== undefined);
      if (change?.appended) appended.push([fact, change.appended]);
      else whole.push([fact, change ? null : value]);
      if (change?.edit) lists.push(change.edit);
    }
    if (appended.length + lists.length === 0) return event;
    const data = {
      ...event.data,
      facts: Object.fromEntries(whole) as Fields,
      ...(appended.length > 0 && { appended: Object.fromEntries(appended) }),
      ...(lists.length > 0 && { edited: lists }),
    };
    return { ...event, data };
  }

  return {
    events: events.map((event) => (event.kind === "FACTS_CHANGED" ? abridge(event) : event)),
    edited: edited.size > 0 ? Object.fromEntries(edited) : undefined,
  };
}
