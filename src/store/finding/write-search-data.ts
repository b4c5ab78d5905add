import type { LinkedRelease } from "../../kernel/outcome.js";
import type { Id } from "../../kernel/rows.js";
import type { Fields } from "../../values/value.js";
import type { Queryable } from "../database.js";
import { type Bind, select } from "../reads/select.js";
import { mostBytesOf } from "../stored-size.js";
import { lockSearch, readCoverage } from "./coverage.js";
import { comparedAs, sortValue, typeAt } from "./fact-values.js";
import { layoutsOf, type SearchLayout } from "./search-layout.js";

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
    [tenant, cases.map(({ id }) => id), cases.map(({ type }) => type)],
  );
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
  const { tenant, caseType, wordFacts } = layout;
  const others = caseType.fields.filter((it) => !wordFacts.includes(it)).map(({ name }) => name);
  const bytesBefore = `sum(${mostBytesOf("c.facts")}) over (rows between unbounded preceding and 1 preceding)`;
  const factsColumn = (bind: Bind) =>
    wordFacts.length === 0
      ? "'{}'::jsonb"
      : `case when coalesce(${bytesBefore}, 0) < ${READ_BYTES} then c.facts - ${bind(others)}::text[] end`;
  const cases = await select<{ id: Id; key: string[]; facts: Fields | null }>(
    client,
    (bind) =>
      `select c.id, c.key::json, ${factsColumn(bind)} as facts from ${casesWithIds(layout, ids, bind)}`,
  );
  const read = cases.filter(({ facts }) => facts !== null);
  await client.query(
    `insert into waybill.case_words as w (tenant, type, case_id, words)
     select $1, $2, id, array_to_tsvector(string_to_array(terms, '|'))
     from unnest($3::bigint[], string_to_array($4, ';')) given (id, terms) where id notnull
     on conflict (tenant, type, case_id) do update set words = excluded.words
       where w.words <> excluded.words`,
    [
      tenant,
      caseType.name,
      read.map(({ id }) => id),
      // Neither sign can be in a word or in a name.
      read.map(({ key, facts }) => `${layout.termsOf(key, facts!).join("|")};`).join(""),
    ],
  );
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
