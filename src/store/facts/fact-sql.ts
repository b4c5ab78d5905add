import { mostBytesOf } from "../stored-size.js";
import { IN_PARTS } from "./split-facts.js";

/*
 * SQL for the facts of `row`, a row of `cases` with its `tenant` and `id`. A fact that a scope goes
 * by is a party's name, which is small and so is always in the row's own `facts`.
 */

export function hasParts(row: string): string {
  return `${row}.facts ? '${IN_PARTS}'`;
}

/** All of them, as jsonb. */
export function wholeFacts(row: string): string {
  return `case when ${hasParts(row)} then (${row}.facts - '${IN_PARTS}') || (
    select jsonb_object_agg(large_fact, ${joinedParts(row, "large_fact")})
    from jsonb_array_elements_text(${row}.facts -> '${IN_PARTS}') large_fact
  ) else ${row}.facts end`;
}

/** One of them, as jsonb. Null if it is not stored. */
export function factNamed(row: string, name: string): string {
  return `coalesce(${row}.facts -> ${name},
    case when ${hasParts(row)} then ${joinedParts(row, name)} end)`;
}

/** As `mostBytesOf`, for the facts that `partsSince` does not leave out. */
export function mostFactBytes(row: string, since = "null"): string {
  return `(${mostBytesOf(`${row}.facts`)} + case when ${hasParts(row)} then (
    select coalesce(sum(bytes), 0) from (${partsSince("bytes", row, since)}) fact_part
  ) else 0 end)`;
}

/** The parts that have been written after a version, or all if that is null. */
export function partsSince(columns: string, row: string, since: string): string {
  return `select ${columns} from waybill.fact_parts
    where tenant = ${row}.tenant and case_id = ${row}.id and version > coalesce(${since}, 0)
    order by version`;
}

/** Only a list has several parts. Their texts are joined without their brackets. */
function joinedParts(row: string, name: string): string {
  return `(
    select case when count(*) = 1 then min(part_text)
      else '[' || string_agg(substr(left(part_text, -1), 2), ',' order by position) || ']' end::jsonb
    from (
      select position, (fact_part.facts -> fact_part.fact)::text as part_text
      from waybill.fact_parts fact_part
      where fact_part.tenant = ${row}.tenant and fact_part.case_id = ${row}.id
        and fact_part.fact = ${name} collate "C"
      order by position
    ) fact_part
  )`;
}
