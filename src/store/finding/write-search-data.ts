import type { LinkedRelease } from "../../kernel/outcome.js";
import type { Id } from "../../kernel/rows.js";
import type { Fields } from "../../values/value.js";
import type { Queryable } from "../database.js";
import { IN_PARTS } from "../facts/fact-part.js";
import { factNamed, hasItemInParts, hasParts, mostFactBytes } from "../facts/fact-sql.js";
import { type Bind, select } from "../reads/select.js";
import { mostBytesOf } from "../stored-size.js";
import { lockSearch, readCoverage } from "./coverage.js";
import { comparedAs, sortValue, typeAt } from "./fact-values.js";
import { layoutsOf, type SearchLayout } from "./search-layout.js";
import { vectorOf } from "./words.js";
import { DELETE_OLD_PART_WORDS, deletePartWords, writePartWords } from "./write-part-words.js";

const READ_BYTES = 4 * 1024 * 1024;

/** Gives a release of the tenant by its number. */
export type ReleaseOf = (number: number) => Promise<LinkedRelease | undefined>;

/**
 * Makes a case's words and sort keys those of its facts as this transaction sees them, at once. It
 * is for a change that must leave no trace of the old facts, and comes after that change.
 */
export async function refreshSearchData(
  client: Queryable,
  { tenant, type, id }: { tenant: string; type: string; id: Id },
  releaseOf: ReleaseOf,
): Promise<void> {
  await deleteSearchData(client, tenant, [{ type, id }]);
  const coverage = await readCoverage(client, tenant);
  const release = coverage && (await releaseOf(coverage.release));
  const layout = release && layoutsOf(tenant, release).get(type);
  if (layout) await writeSearchData(client, layout, [id]);
}

/** In the transaction that deletes the cases. */
export async function deleteSearchData(
  client: Queryable,
  tenant: string,
  cases: readonly { type: string; id: Id }[],
): Promise<void> {
  const ids = cases.map(({ id }) => id);
  await lockSearch(client);
  await client.query(
    `with words as (
       delete from waybill.case_words where ctid = any(array(
         select w.ctid from unnest($2::bigint[], $3::text[]) gone (id, type), lateral (
           select ctid from waybill.case_words
           where (tenant, type, case_id) = ($1, gone.type, gone.id) offset 0
         ) w))
     )
     delete from waybill.case_sort_keys where tenant = $1 and case_id = any($2::bigint[])`,
    [tenant, ids, cases.map(({ type }) => type)],
  );
  await deletePartWords(client, tenant, ids);
}

/** Writes only what differs. The caller holds `lockSearch`. */
export async function writeSearchData(client: Queryable, layout: SearchLayout, ids: readonly Id[]) {
  for (let left = ids; left.length > 0;) left = await writeWords(client, layout, left);
  if (layout.sortings.length > 0) await writeSortKeys(client, layout, ids);
}

/** Deletes the keys of sortings that the layout no longer has. */
export async function deleteOldSortKeys(
  client: Queryable,
  layout: SearchLayout,
  ids: readonly Id[],
) {
  await client.query(
    `delete from waybill.case_sort_keys
     where tenant = $1 and case_id = any($2::bigint[]) and sorting <> all($3::bigint[])`,
    [layout.tenant, ids, layout.sortings.map(({ id }) => id)],
  );
}

function casesWithIds({ tenant }: SearchLayout, ids: readonly Id[], bind: Bind): string {
  return `unnest(${bind(ids)}::bigint[]) wanted (id), lateral (
    select * from waybill.cases where tenant = ${bind(tenant)} and id = wanted.id offset 0
  ) c`;
}

/** Gives the ids of the cases for whose facts there was no room. */
async function writeWords(client: Queryable, layout: SearchLayout, ids: readonly Id[]) {
  const { tenant, caseType, wordFacts, wholeFacts, indexedLists } = layout;
  const others = caseType.fields.filter((it) => !wordFacts.includes(it)).map(({ name }) => name);
  const splitLists = (bind: Bind) => `
    select coalesce(array_agg(index), '{}') as indexes, array_agg(fact) as facts
    from json_to_recordset(${bind(JSON.stringify(indexedLists))})
      list (index text, fact text, fields text[])
    where ${hasParts("c")} and ${hasItemInParts("c", "list.fact", "list.fields")}`;
  const bytes = `case when ${wholeFacts.length > 0} or split.facts notnull
    then ${mostFactBytes("c")} else ${mostBytesOf("c.facts")} end`;
  const bytesBefore = `sum(${bytes}) over (rows between unbounded preceding and 1 preceding)`;
  const large = (bind: Bind) => `case when ${hasParts("c")} then (
    select coalesce(jsonb_object_agg(name, ${factNamed("c", "name")}), '{}')
    from unnest(${bind(wholeFacts)}::text[] || split.facts) name where c.facts -> '${IN_PARTS}' ? name
  ) else '{}' end`;
  const factsColumn = (bind: Bind) =>
    wordFacts.length === 0
      ? "'{}'::jsonb"
      : `case when coalesce(${bytesBefore}, 0) < ${READ_BYTES}
          then (c.facts - ${bind(others)}::text[]) || ${large(bind)} end`;
  const cases = await select<{ id: Id; key: string[]; facts: Fields | null; indexes: string[] }>(
    client,
    (bind) =>
      `select c.id, c.key::json, ${factsColumn(bind)} as facts, split.indexes
       from ${casesWithIds(layout, ids, bind)}, lateral (${splitLists(bind)}) split`,
  );
  const read = cases.flatMap(({ id, key, facts, indexes }) => {
    if (facts === null) return [];
    const inParts = (facts[IN_PARTS] ?? []) as string[];
    return { id, ...layout.termsOf(key, facts, inParts, indexes), hasParts: inParts.length > 0 };
  });
  const withParts = read.filter((it) => it.hasParts).map(({ id }) => id);
  await client.query(
    `with old_parts as (${DELETE_OLD_PART_WORDS})
     insert into waybill.case_words as w (tenant, type, case_id, words, by_facts, has_parts)
     select $1, $3, id, ${vectorOf("terms")}, by_facts, id = any ($6::bigint[])
     from unnest($2::bigint[], string_to_array($4, ';'), string_to_array($5, ';'))
       given (id, terms, by_facts)
     where id notnull
     on conflict (tenant, type, case_id) do update
       set words = excluded.words, by_facts = excluded.by_facts, has_parts = excluded.has_parts
       where (w.by_facts, w.has_parts) <> (excluded.by_facts, excluded.has_parts)`,
    [
      tenant,
      read.map(({ id }) => id),
      caseType.name,
      read.map(({ terms }) => `${terms};`).join(""),
      read.map(({ byFacts }) => `${byFacts};`).join(""),
      withParts,
    ],
  );
  if (withParts.length > 0) await writePartWords(client, layout, withParts);
  return cases.filter(({ facts }) => facts === null).map(({ id }) => id);
}

async function writeSortKeys(client: Queryable, layout: SearchLayout, ids: readonly Id[]) {
  await select(client, (bind) => {
    const keys = layout.sortings.map(({ id, path }) => {
      const value = sortValue(path, bind);
      const isText = comparedAs(typeAt(path)) === "text";
      return `(${bind(id)}::bigint, ${isText ? `null::numeric, ${value}` : `${value}, null::text`})`;
    });
    return `
      insert into waybill.case_sort_keys as k (tenant, case_id, sorting, as_numeric, as_text)
      select c.tenant, c.id, made.* from ${casesWithIds(layout, ids, bind)}, lateral (values ${keys.join()}) made
      on conflict (tenant, case_id, sorting) do update
        set as_numeric = excluded.as_numeric, as_text = excluded.as_text
        where (k.as_numeric, k.as_text) is distinct from (excluded.as_numeric, excluded.as_text)`;
  });
}
