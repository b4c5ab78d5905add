import { rowNamedBy } from "../look-up.js";
import { mostBytesOf } from "../stored-size.js";
import type { RowTable } from "./row-tables.js";

/** The JSON of a row, apart from its large columns. */
export const ROW_JSON_BYTES = 200;

type Measure = (column: string) => string;

/** SQL: the length of a column's text. It unpacks the value, unless that is short. */
export function exactBytesOf(column: string): string {
  return `case when ${mostBytesOf(column)} < 1024 then pg_column_size(${column})
    else length(${column}::text) end`;
}

/** SQL: the size of the row `t` as it is loaded, with the results that a frame cites. */
export function rowBytes({ name, loaded }: RowTable, measure: Measure): string {
  const cited = `coalesce(case when t.results notnull then (
    select sum((${rowNamedBy(measure("result"), "tasks", "r")}))
    from (
      select t.tenant, t.case_id, t.id + value::bigint as id from json_each_text(t.results::json)
    ) r
  ) end, 0)`;
  const large = loaded.filter(({ type, name: column }) => type === "json" || column === "text");
  const sizes =
    name === "frames"
      ? [measure("t.body"), cited]
      : large.map((column) => measure(`t.${column.name}`));
  return `(${ROW_JSON_BYTES} + case when t.live then ${sizes.join(" + ")} else 0 end)`;
}
