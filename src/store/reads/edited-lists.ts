import type { EventData } from "../../kernel/events.js";
import type { Id } from "../../kernel/rows.js";
import { isList, own } from "../../values/fields.js";
import type { Value } from "../../values/value.js";
import type { Queryable } from "../database.js";

/** A list, as one event of its case left it. The event has only the edits: see `abridge-lists.ts`. */
export interface EditedList {
  readonly caseId: Id;
  readonly fact: string;
  readonly commitId: number;
  readonly offset: number;
}

interface Change extends Pick<EditedList, "commitId" | "offset"> {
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
    where "commitId" < $4 and json_typeof(data -> 'facts' -> $3::text) = 'array'
    order by "commitId" desc limit 1
  ), $4)
  order by "commitId", "offset"`;

/** Null for one whose case has been deleted meanwhile. The caller checks access. */
export async function readEditedLists(
  client: Queryable,
  tenant: string,
  wanted: readonly EditedList[],
): Promise<Value[]> {
  const lists = new Map<EditedList, Value>();
  for (const { caseId, fact } of wanted) {
    const alike = wanted.filter((it) => it.caseId === caseId && it.fact === fact);
    if (lists.has(alike[0]!)) continue;
    const commits = alike.map(({ commitId }) => commitId);
    const values = [tenant, caseId, fact, Math.min(...commits), Math.max(...commits)];
    const { rows } = await client.query<Change>(HISTORY, values);
    for (const it of alike) lists.set(it, null);
    let list: Value[] = [];
    for (const { commitId, offset, data } of rows) {
      list = changed(list, fact, data);
      const asked = alike.find((it) => it.commitId === commitId && it.offset === offset);
      if (asked) lists.set(asked, list.slice());
    }
  }
  return wanted.map((it) => lists.get(it)!);
}

/** It may change the list in place. */
function changed(list: Value[], fact: string, { facts, appended, edited }: Change["data"]) {
  const [whole = null, added = null] = [own(facts, fact), own(appended, fact)];
  if (isList(whole)) return whole.slice();
  if (isList(added)) for (const item of added) list.push(item);
  const edits = edited?.find((it) => it.fact === fact)?.edits ?? [];
  for (const { at, removed, values } of edits.toReversed()) {
    if (removed === values.length) values.forEach((item, index) => (list[at + index] = item));
    else list = list.slice(0, at).concat(values, list.slice(at + removed));
  }
  return list;
}
