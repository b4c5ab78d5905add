import { mostBytesOf } from "../stored-size.js";
import { IN_PARTS } from "./fact-part.js";

/*
 * SQL for the facts of `row`, a row of `cases` with its `tenant` and `id`. A fact that a scope goes
 * by is a party's name, which is small and so is always in the row's own `facts`.
 */

const MOST_INTEGER = 2 ** 31 - 1;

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

/** Whether an item of the list that `fields` lead to within a fact is itself in parts. */
export function hasItemInParts(row: string, name: string, fields: string): string {
  return `exists (
    select from ${partsOfFact(row, name)} and depth > cardinality(${fields})
      and jsonb_typeof((fact_part.facts -> fact_part.fact) #> ${fields}) = 'array'
    offset 0
  )`;
}

/**
 * The texts of the parts are joined without the brackets and names that each shares with its
 * neighbours. A large field then comes twice, and jsonb keeps the later.
 */
function joinedParts(row: string, name: string): string {
  return `(
    select string_agg(case
      when is_first then part_text
      when shared = 1 then substr(part_text, 2)
      else regexp_replace(part_text, '^(?:[[]|[{]"[^"]*": ){' || (shared - 1) || '}.', '')
    end, ',' order by position)::jsonb
    from (
      select position, shared, lag(position) over parts isnull as is_first, left(
        (fact_part.facts -> fact_part.fact)::text, coalesce(-lead(shared) over parts, ${MOST_INTEGER})
      ) as part_text
      from ${partsOfFact(row, name)}
      window parts as (order by position)
    ) fact_part
  )`;
}

function partsOfFact(row: string, name: string): string {
  return `waybill.fact_parts fact_part
    where fact_part.tenant = ${row}.tenant and fact_part.case_id = ${row}.id
      and fact_part.fact = ${name} collate "C"`;
}
