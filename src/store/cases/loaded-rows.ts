import type { TableName } from "../../kernel/outcome.js";
import type { Row } from "../../kernel/rows.js";
import { selectList } from "../entities/columns.js";
import { rowNamedBy } from "../look-up.js";
import { FRAME_JSON, frameOf, type LoadedFrame } from "./frame-text.js";
import { FRAMES_ERA, type RowTable } from "./row-tables.js";
import type { StoredRow } from "./snapshot.js";

/** SQL: the JSON of the row `t`. Of one that is not live, a load needs only the id and version. */
export function rowJson(table: RowTable): string {
  return `case when t.live then ${wholeRowJson(table)}
    else json_build_object('id', t.id, 'version', t.version, 'live', false) end`;
}

export function wholeRowJson({ name, loaded }: RowTable): string {
  if (name === "frames") return FRAME_JSON;
  return `(select to_json(r) from (select t.id, t.version, t.live, ${selectList(loaded, "t")}) r)`;
}

/**
 * SQL for `from`: as `t`, the live rows of the case `c` or, if `since` is not null, all that have
 * been written after that version.
 */
export function rowsSince({ name }: RowTable, since: string, limit = "null"): string {
  const version = `coalesce(${since}, 0)`;
  const order =
    name === "frames" ? `and era >= ${version} / ${FRAMES_ERA} order by era` : "order by version";
  return `(values (true), (false)) kind (live), lateral (
      select * from waybill.${name}
      where tenant = c.tenant and case_id = c.id and live = kind.live and version > ${version}
      ${order} limit ${limit}
    ) t
    where (kind.live or ${since} notnull)`;
}

/** SQL for `from`: as `t`, the rows of the case $1, $2 whose ids are in $3. */
export function rowsWithIds(table: TableName): string {
  return `(select $1::text as tenant, $2::bigint as case_id, unnest($3::bigint[]) as id) named,
    lateral (${rowNamedBy("*", table, "named")}) t`;
}

/** From what `rowJson` gives. */
export function storedRow(table: TableName, json: unknown, bytes: number): StoredRow {
  if (table !== "frames") return { table, row: json as Row, bytes, citations: undefined };
  const { row, citations } = frameOf(json as LoadedFrame);
  return { table, row, bytes, citations };
}
