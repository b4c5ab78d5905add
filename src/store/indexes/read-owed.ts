import type { Command } from "../../kernel/commands.js";
import { commandsToCollect } from "../../kernel/dispatch/arrivals.js";
import { VALUE_CASE, valueCaseOf } from "../../kernel/messages/by-index.js";
import { FORM_PREFIXES } from "../../kernel/messages/message-id.js";
import type { CaseRow, DispatchRow } from "../../kernel/rows.js";
import { wholeRowJson } from "../cases/loaded-rows.js";
import { ROW_TABLES_BY_NAME } from "../cases/row-tables.js";
import type { Database, Queryable, Statement } from "../database.js";
import { caseAt, caseWithId, rowNamedBy } from "../look-up.js";
import { mostBytesOf } from "../stored-size.js";
import { dispatchWithId, isWithin } from "./conditions.js";

/** What one case is given at once, and all cases together. Each gets its first in any event. */
const MOST_MESSAGES = 100;
const MOST_BYTES = 4 * 1024 * 1024;

const { taken } = FORM_PREFIXES;
const TAKEN_ID = `overlay(d.message_id placing '${taken}' from 1)`;

interface OwedRow {
  readonly place: number;
  readonly value: string;
  readonly total: number;
  readonly dispatch: DispatchRow;
}

export const OWED: Statement = {
  name: "waybill_owed",
  text: `
    select place, value, total, (
      select ${wholeRowJson(ROW_TABLES_BY_NAME.dispatches)}
      from (${rowNamedBy("*", "dispatches", "owed")}) t
    ) as dispatch
    from (
      select w.place, w.value, d.tenant, d.case_id, d.id,
        count(*) over (partition by w.place) as total,
        row_number() over (partition by w.place order by d.id) as n,
        sum(${mostBytesOf("d.payload")}) over (order by w.place, d.id) as bytes
      from json_to_recordset($1) as w (
          place integer, tenant text, id bigint, type text, name text, value text, key text
        ),
        lateral (${caseAt("id", "w.tenant", `'${VALUE_CASE}'`, "w.key")}) v,
        lateral (${caseWithId("facts", "w.tenant", "w.id")}) c,
        lateral (
          select * from waybill.dispatches
          where tenant = w.tenant and case_id = v.id and live order by version offset 0
        ) d
      where (d.detail ->> 'keptUntil')::bigint > extract(epoch from statement_timestamp()) * 1000
        and ${isWithin("c.facts", "(d.detail -> 'keptFor' -> 'within')::jsonb")}
        and not exists (${dispatchWithId("", "w.tenant", TAKEN_ID)} offset 0)
        and exists (
          select from waybill.index_entries e
          where (e.tenant, e.type, e.name, e.value, e.case_id)
            = (w.tenant, w.type, w.name, w.value, w.id)
          offset 0
        )
    ) owed
    where n = 1 or n <= ${MOST_MESSAGES} and bytes <= ${MOST_BYTES}
    order by place, id`,
};

/** For cases that have come under new values: the commands that give each its kept messages. */
export async function readOwed(
  database: Database,
  cases: readonly { readonly tenant: string; readonly row: CaseRow }[],
  client?: Queryable,
): Promise<Command[][]> {
  const wanted = cases.flatMap(({ tenant, row: { id, type, ledger } }, place) => {
    const values = ledger.arriving!.map((it) => {
      const key = JSON.stringify(valueCaseOf(type, it).key);
      return JSON.stringify({ place, tenant, id, type, name: it.index, value: it.value, key });
    });
    return [...new Set(values)];
  });
  const rows = await database.run<OwedRow>(OWED, [`[${wanted.join()}]`], client);
  const owed = cases.map((): OwedRow[] => []);
  for (const row of rows) owed[row.place]!.push(row);
  return owed.map((kept) => commandsToCollect(kept, kept.length === (kept[0]?.total ?? 0)));
}
