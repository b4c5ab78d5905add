import type { EventData } from "../../kernel/events.js";
import type { Id } from "../../kernel/rows.js";
import { fieldOf, isList, own } from "../../values/fields.js";
import { editInPlace } from "../../values/value-edits.js";
import type { Value } from "../../values/value.js";
import type { Queryable } from "../database.js";

/** A fact, as one event of its case left it. The event has only the edits: see `abridge-facts.ts`. */
export interface EditedFact {
  readonly caseId: Id;
  readonly fact: string;
  readonly commitId: number;
  readonly offset: number;
}

interface Change extends Pick<EditedFact, "commitId" | "offset"> {
  readonly data: EventData["FACTS_CHANGED"];
}

const CHANGES = `
  select commit_id as "commitId", n as "offset", data from waybill.events
  where tenant = $1 and case_id = $2 and kind = 'FACTS_CHANGED'`;

/** From the last commit before $4 that has the fact $3 whole, up to the commit $5. */
const HISTORY = `
  select "commitId", "offset", json_build_object(
    'facts', json_build_object($3::text, data -> 'facts' -> $3::text),
    'appended', json_build_object($3::text, data -> 'appended' -> $3::text),
    'edited', data -> 'edited'
  ) as data
  from (${CHANGES}) change
  where "commitId" <= $5 and "commitId" >= coalesce((
    select "commitId" from (${CHANGES}) change
    where "commitId" < $4 and json_typeof(data -> 'facts' -> $3::text) in ('array', 'object')
    order by "commitId" desc limit 1
  ), $4)
  order by "commitId", "offset"`;

/** Null for one whose case has been deleted meanwhile. The caller checks access. */
export async function readEditedFacts(
  client: Queryable,
  tenant: string,
  wanted: readonly EditedFact[],
): Promise<Value[]> {
  const found = new Map<EditedFact, Value>();
  for (const { caseId, fact } of wanted) {
    const alike = wanted.filter((it) => it.caseId === caseId && it.fact === fact);
    if (found.has(alike[0]!)) continue;
    const commits = alike.map(({ commitId }) => commitId);
    const values = [tenant, caseId, fact, Math.min(...commits), Math.max(...commits)];
    const { rows } = await client.query<Change>(HISTORY, values);
    for (const it of alike) found.set(it, null);
    let value: Value = null;
    for (const { commitId, offset, data } of rows) {
      value = changed(value, fact, data);
      const asked = alike.find((it) => it.commitId === commitId && it.offset === offset);
      if (asked) found.set(asked, structuredClone(value));
    }
  }
  return wanted.map((it) => found.get(it)!);
}

/** It may change the value in place. */
function changed(value: Value, fact: string, { facts, appended, edited }: Change["data"]): Value {
  // The first commit may have edits before the event that has the fact whole.
  if (value === null) return fieldOf(facts, fact);
  const added = fieldOf(appended ?? {}, fact);
  if (isList(added) && isList(value)) {
    return editInPlace(value, [{ at: value.length, removed: 0, values: added }]);
  }
  const edits = edited?.find((it) => it.fact === fact)?.edits;
  return edits ? editInPlace(value, edits) : (own(facts, fact) ?? value);
}
