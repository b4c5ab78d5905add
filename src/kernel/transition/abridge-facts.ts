import { own } from "../../values/fields.js";
import { isLongList } from "../../values/list-edits.js";
import { sizeOf } from "../../values/size-of.js";
import { bytesAddedBy, isLarge, LARGE_BYTES, valueEdits } from "../../values/value-edits.js";
import type { Fields, Value } from "../../values/value.js";
import type { CaseEvent, FactEdit } from "../events.js";
import type { CaseRow, Ledger } from "../rows.js";

/** What an edit takes, apart from its values. */
const EDIT_BYTES = 64;

export interface Abridged {
  readonly events: CaseEvent[];
  readonly edited: Ledger["edited"];
}

/**
 * Records the edits of a large list or record in place of its value, whose audit would otherwise
 * grow with the square of its size. A reader makes the value from the last event that has it whole.
 * So it is recorded whole at its first edit, and whenever the edits since then outweigh it.
 */
export function abridgeFacts(events: CaseEvent[], { facts, ledger }: CaseRow): Abridged {
  const writesLargeFact = ({ kind, data }: CaseEvent) =>
    kind === "FACTS_CHANGED" && Object.values(data.facts).some(isLarge);
  if (!ledger.edited && !events.some(writesLargeFact)) return { events, edited: undefined };

  const latest = new Map<string, Value>();
  const edited = new Map(Object.entries(ledger.edited ?? {}));

  function changeOf(fact: string, value: Value, isGivenWhole: boolean) {
    const before = latest.has(fact) ? latest.get(fact) : own(facts, fact);
    const sinceWhole = edited.get(fact);
    latest.set(fact, value);
    edited.delete(fact);
    if (!isLarge(before) || !isLarge(value)) return undefined;
    const edits = valueEdits(before, value);
    const [first] = edits;
    if (!first) return undefined;
    const bytes = (sinceWhole ?? 0) + bytesAddedBy(edits) + edits.length * EDIT_BYTES;
    if (isLongList(before) && !first.route && "at" in first && first.at === before.length) {
      if (sinceWhole !== undefined) edited.set(fact, bytes);
      return { appended: first.values };
    }
    const size = sizeOf(value);
    if (size < LARGE_BYTES) return undefined;
    const isAbridged = sinceWhole !== undefined && bytes < size && !isGivenWhole;
    edited.set(fact, isAbridged ? bytes : 0);
    return isAbridged ? { edit: { fact, size, edits } } : undefined;
  }

  function abridge(event: CaseEvent<"FACTS_CHANGED">): CaseEvent {
    const whole: [string, Value][] = [];
    const appended: [string, Value][] = [];
    const factEdits: FactEdit[] = [];
    for (const [fact, value] of Object.entries(event.data.facts)) {
      // A replay gives an operator's correction again, and reads it from its event.
      const change = changeOf(fact, value, event.data.reason !== undefined);
      if (change?.appended) appended.push([fact, change.appended]);
      else whole.push([fact, change ? null : value]);
      if (change?.edit) factEdits.push(change.edit);
    }
    if (appended.length + factEdits.length === 0) return event;
    const data = {
      ...event.data,
      facts: Object.fromEntries(whole) as Fields,
      ...(appended.length > 0 && { appended: Object.fromEntries(appended) }),
      ...(factEdits.length > 0 && { edited: factEdits }),
    };
    return { ...event, data };
  }

  return {
    events: events.map((event) => (event.kind === "FACTS_CHANGED" ? abridge(event) : event)),
    edited: edited.size > 0 ? Object.fromEntries(edited) : undefined,
  };
}
