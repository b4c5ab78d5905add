import { ENTRY_COLUMNS } from "../../src/store/reports/entries.js";
import type { Installation } from "../installation/install.js";

export const HOUR_MS = 3_600_000;

/**
 * Stores further copies, each an hour earlier, of what reports read of a finished case: its row and
 * its entries. Gives a function that deletes them, since `db verify` would miss their other rows.
 */
export async function storeCopies({ sql }: Installation, copies: number) {
  const [{ oldest }] = await sql("select min(id) as oldest from waybill.cases");
  const earlier = (column: string, perMs: number) =>
    `${column} - copy * ${HOUR_MS * perMs}::bigint`;
  const moved = {
    ...Object.fromEntries(["case_id", "id", "workflow_id"].map((it) => [it, earlier(it, 1000)])),
    ended_at: earlier("ended_at", 1),
  };
  const entry = ENTRY_COLUMNS.split(/,\s*/).map((column) => moved[column] ?? column);
  // Naming the copy in the lateral makes the rows come in the order of their times, with no sort.
  const each = `generate_series(${copies}, 1, -1) copy, lateral (select *, copy as _ from original offset 0) o`;
  await sql(`
    with original as materialized (select * from waybill.cases order by id)
    insert into waybill.cases (tenant, id, stamp, version, type, key, facts, ledger)
    select tenant, ${earlier("id", 1000)}, stamp, version, type, json_build_array((key::json ->> 0) || '-' || copy),
      facts, ledger
    from ${each};
    with original as materialized (select * from waybill.report_entries order by ended_at)
    insert into waybill.report_entries (${ENTRY_COLUMNS}) select ${entry.join()} from ${each}`);
  return () =>
    sql(`delete from waybill.report_entries where case_id < ${oldest};
      delete from waybill.cases where id < ${oldest}`);
}
