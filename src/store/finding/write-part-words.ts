import type { Id } from "../../kernel/rows.js";
import type { Fields } from "../../values/value.js";
import type { Queryable } from "../database.js";
import { unwrapPart } from "../facts/fact-part.js";
import type { SearchLayout } from "./search-layout.js";
import { vectorOf } from "./words.js";

/* Each part of a large fact has its own words, so that a change to a list rewrites few of them. */

const READ_BYTES = 4 * 1024 * 1024;

const KEY = "tenant, case_id, fact, position, version";

/** SQL for `from`: as `r`, those of the cases $2 in one table that the other lacks at that version. */
function unmatched(table: string, other: string): string {
  return `unnest($2::bigint[]) wanted (id), lateral (
    select ctid as row_id, * from waybill.${table} r
    where tenant = $1 and case_id = wanted.id and not exists (
      select from waybill.${other} where (${KEY}) = (${KEY.replace(/\w+/g, "r.$&")}) offset 0
    ) offset 0
  ) r`;
}

/** Deletes the words of the parts that have been replaced or dropped. */
export const DELETE_OLD_PART_WORDS = `
  delete from waybill.part_words where ctid = any (array(
    select row_id from ${unmatched("part_words", "fact_parts")}
  ))`;

interface NewPart {
  readonly caseId: Id;
  readonly fact: string;
  readonly position: number;
  readonly version: number;
  readonly depth: number;
  readonly bytes: number;
  readonly facts: Fields;
}

/** Gives words to the parts of these cases that have none. */
export async function writePartWords(client: Queryable, layout: SearchLayout, ids: readonly Id[]) {
  const { tenant, wordFacts } = layout;
  for (let bytes = READ_BYTES; bytes >= READ_BYTES;) {
    const { rows } = await client.query<NewPart>(
      `select case_id as "caseId", fact, position, version, depth, bytes, facts from (
         select r.*, sum(bytes) over (rows unbounded preceding) - bytes as bytes_before
         from ${unmatched("fact_parts", "part_words")} where fact = any ($3::text[])
       ) r where bytes_before < ${READ_BYTES}`,
      [tenant, ids, wordFacts.map(({ name }) => name)],
    );
    const given = rows.map(({ caseId, fact, position, version, depth, facts }) => {
      const { terms, byFacts } = layout.termsOfPart(fact, unwrapPart({ fact, facts, depth }));
      return { case_id: caseId, fact, position, version, terms, by_facts: byFacts };
    });
    await client.query(
      `insert into waybill.part_words (${KEY}, words, by_facts)
       select $1, case_id, fact, position, version, ${vectorOf("terms")}, by_facts
       from json_to_recordset($2)
         given (case_id bigint, fact text, position bigint, version integer, terms text, by_facts text)
       on conflict (tenant, case_id, fact, position) do update
         set version = excluded.version, words = excluded.words, by_facts = excluded.by_facts`,
      [tenant, JSON.stringify(given)],
    );
    bytes = rows.reduce((sum, part) => sum + part.bytes, 0);
  }
}

export async function deletePartWords(client: Queryable, tenant: string, ids: readonly Id[]) {
  const text = "delete from waybill.part_words where tenant = $1 and case_id = any ($2::bigint[])";
  await client.query(text, [tenant, ids]);
}
