import {
  type IndexLookup,
  MOST_NAMED,
  VALUE_CASE,
  valueAt,
} from "../../kernel/messages/by-index.js";
import type { CaseAddress, Within } from "../../kernel/rows.js";
import type { Database, Statement } from "../database.js";
import { caseAt, caseWithId } from "../look-up.js";
import { dispatchWithId, isWithin } from "./conditions.js";

export interface Search {
  readonly tenant: string;
  readonly valueCase: CaseAddress;
  readonly within: Within | undefined;
  readonly every: boolean;
  /** The ids under which some case may have the message already. The first that is found counts. */
  readonly messageIds: readonly string[];
}

export interface StoredFinding extends IndexLookup {
  /** The case of the value has something to send, which must arrive first. */
  readonly isBusy: boolean;
}

interface Found {
  readonly values: readonly { keys: IndexLookup["keys"] | null; isBusy: boolean | null }[];
  readonly holders: readonly (CaseAddress & { tenant: string; id: string })[] | null;
}

export const FIND: Statement = {
  name: "waybill_find_by_index",
  text: `
    select (
      select json_agg(json_build_object(
        'keys', (
          select json_agg(key::json) from (
            select c.key from waybill.index_entries e,
              lateral (${caseWithId("key, facts", "e.tenant", "e.case_id")}) c
            where (e.tenant, e.type, e.name, e.value) = (w.tenant, w.type, w.name, w.value)
              and ${isWithin("c.facts", "w.scope")}
            order by e.case_id limit w.most
          ) found
        ),
        'isBusy', (${caseAt("wake_at notnull", "w.tenant", `'${VALUE_CASE}'`, "w.key")})
      ) order by w.n)
      from rows from (json_to_recordset($1) as (
        tenant text, type text, name text, value text, key text, scope jsonb, most integer
      )) with ordinality w (tenant, type, name, value, key, scope, most, n)
    ) as values, (
      select json_agg(json_build_object(
        'tenant', w.tenant, 'id', w.id, 'type', c.type, 'key', c.key::json
      ))
      from json_to_recordset($2) as w (tenant text, id text),
        lateral (${dispatchWithId("case_id", "w.tenant", "w.id")}) d,
        lateral (${caseWithId("type, key", "w.tenant", "d.case_id")}) c
    ) as holders`,
};

/** One statement, so that each finding is of one moment. Equal searches share their list of keys. */
export async function findCases(
  database: Database,
  searches: readonly Search[],
): Promise<StoredFinding[]> {
  const wanted = new Map<string, number>();
  const places = searches.map(({ tenant, valueCase, within, every }) => {
    const { type, index: name, value } = valueAt(valueCase);
    const key = JSON.stringify(valueCase.key);
    const most = every ? null : MOST_NAMED + 1;
    const json = JSON.stringify({ tenant, type, name, value, key, scope: within, most });
    if (!wanted.has(json)) wanted.set(json, wanted.size);
    return wanted.get(json)!;
  });
  const ids = searches.flatMap(({ tenant, messageIds }) =>
    messageIds.map((id) => ({ tenant, id })),
  );
  const parameters = [`[${[...wanted.keys()].join()}]`, JSON.stringify(ids)];
  const [found] = await database.run<Found>(FIND, parameters);
  const holders = new Map(
    found!.holders?.map(({ tenant, id, type, key }) => [`${tenant} ${id}`, { type, key }]),
  );
  return searches.map(({ tenant, messageIds }, place) => {
    const { keys, isBusy } = found!.values[places[place]!]!;
    const holder = messageIds.map((id) => holders.get(`${tenant} ${id}`)).find(Boolean);
    return { keys: keys ?? [], holder, isBusy: isBusy === true };
  });
}
