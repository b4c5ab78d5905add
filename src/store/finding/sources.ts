import type { Id } from "../../kernel/rows.js";
import { isFields, isList } from "../../values/fields.js";
import type { Value } from "../../values/value.js";
import type { Queryable } from "../database.js";
import { allOf, type Bind, select, type Sql } from "../reads/select.js";
import { seesCase, type Viewer } from "../reads/viewer.js";
import { type CaseFilter, isWantedInstance, type TypeFilter } from "./case-filter.js";
import { conjuncts, containsAny, patternsOf, type Test } from "./condition.js";
import {
  comparableOf,
  comparedAs,
  type FactPath,
  SORTED_CHARACTERS,
  typeAt,
} from "./fact-values.js";
import { partyPath, sortingId } from "./search-layout.js";
import { hasWords, markOf, queryOf, type Search } from "./words.js";

/*
 * A source is a query of the `id` of cases, which an index answers. It has at least all
 * the cases that match a filter. Each is then tested on its own row, so a source only saves time.
 */

/** The newest cases tell how common a word is. */
const SAMPLE = 1000;
/** The index gathers every case of a word, which takes too long for one that this share has. */
const COMMON_WORD = 0.1;
/** If this share of the cases has all the words, a page is soon found by reading them in turn. */
const COMMON_SEARCH = 0.008;
/** And this share is enough if their rows are read one after another, with no look-up for each. */
const FREQUENT_SEARCH = 0.003;

/** The index `case_sort_keys_blocks` has the keys by these high bits of their cases' ids. */
const blockOf = (id: string) => `(${id} >> 35)`;

/** The sort keys `k` of one value, and the tests of it that a case must pass. */
export interface KeyRange {
  readonly sorting: number;
  readonly path: FactPath;
  readonly tests: readonly Test[];
}

/** By their sortings, of those that are `usable`. */
export function rangesOf(tenant: string, { type, where }: TypeFilter, usable: readonly number[]) {
  const ranges = new Map<number, KeyRange>();
  for (const test of conjuncts(where)) {
    if (test.kind !== "in" && test.kind !== "compare" && test.kind !== "isNull") continue;
    const { path } = test;
    const sorting = sortingId(tenant, type, path);
    const tests = [...(ranges.get(sorting)?.tests ?? []), test];
    if (usable.includes(sorting)) ranges.set(sorting, { sorting, path, tests });
  }
  return ranges;
}

export function keyColumn({ path }: KeyRange): string {
  return `k.as_${comparedAs(typeAt(path))}`;
}

export function nullKeys({ sorting }: KeyRange, bind: Bind): string {
  return `waybill.case_sort_keys k
    where k.sorting = ${bind(sorting)} and k.as_text isnull and k.as_numeric isnull`;
}

export function valuedKeys(range: KeyRange, bind: Bind): string {
  const column = keyColumn(range);
  const type = typeAt(range.path);
  const keyOf = (value: Parameters<typeof comparableOf>[0]) => {
    const text = comparableOf(value, type);
    return comparedAs(type) === "text"
      ? Array.from(text).slice(0, SORTED_CHARACTERS).join("")
      : text;
  };
  const admits = (test: Test): string => {
    if (test.kind === "in") {
      const keys = test.values.map(keyOf);
      // Only with "=" does an index give its rows in order.
      return `${column} = ${keys.length === 1 ? bind(keys[0]) : `any(${bind(keys)})`}`;
    }
    if (test.kind !== "compare") return "false";
    // A key may be only the beginning of its text, so the range includes its ends.
    return `${column} ${test.sign[0]}= ${bind(keyOf(test.value))}`;
  };
  return `waybill.case_sort_keys k where k.sorting = ${bind(range.sorting)} and ${column} notnull
    and k.as_text ${comparedAs(type) === "text" ? "notnull" : "isnull"} and ${allOf(range.tests.map(admits))}`;
}

function keysIn(range: KeyRange, bind: Bind): string {
  return (range.tests.some(({ kind }) => kind === "isNull") ? nullKeys : valuedKeys)(range, bind);
}

/** It may lack cases that are pending, like all that come from sort keys. */
export function rangeSource(range: KeyRange): Sql {
  return (bind) => `select k.case_id as id from ${keysIn(range, bind)}`;
}

/**
 * At least the newest `count` wanted cases of a range before an id, with no gap. It goes back a
 * block of ids at a time, so it reads neither the newer cases outside the range nor all within it.
 */
export function newestInRange(
  range: KeyRange,
  before: Id,
  count: number,
  isWanted: (id: string, bind: Bind) => string,
): Sql {
  const block = blockOf("k.case_id");
  return (bind) => `
    with recursive blocks (block, ids, total) as (
      select ${blockOf(`${bind(before)}::bigint`)} + 1, '{}'::bigint[], 0
      union all
      select next.block, found.ids, last.total + cardinality(found.ids)
      from blocks last, lateral (
        select ${block} as block from waybill.case_sort_keys k
        where k.sorting = ${bind(range.sorting)} and ${block} < last.block order by 1 desc limit 1
      ) next, lateral (
        select array(
          select k.case_id from ${keysIn(range, bind)} and ${block} = next.block
            and k.case_id + 0 < ${bind(before)}::bigint and ${isWanted("k.case_id", bind)}
          order by k.case_id + 0 desc limit ${bind(count)} - last.total
        ) as ids offset 0
      ) found
      where last.total < ${bind(count)}
    )
    select unnest(ids) as id from blocks`;
}

/** The sort keys of the cases in which the fact of a scope names one of these parties. */
export function partyRange(
  tenant: string,
  type: string,
  fact: string,
  parties: readonly Value[],
): KeyRange {
  const path = partyPath(fact);
  const values = parties.filter((it) => it !== null);
  const test = { kind: "in", path, type: typeAt(path), values } as const;
  return { sorting: sortingId(tenant, type, path), path, tests: [test] };
}

/** A partner's cases, by the sort keys of their parties. It may give a case twice. */
export function partySource(viewer: Viewer, type: string, usable: readonly number[]) {
  const ranges = scopesOf(viewer, type)?.map(({ fact, values }) =>
    partyRange(viewer.tenant, type, fact, values),
  );
  if (!ranges?.every(({ sorting }) => usable.includes(sorting))) return undefined;
  return (bind: Bind) => ranges.map((range) => rangeSource(range)(bind)).join(" union all ");
}

/** A partner's cases, by their rows. */
export function scopeSource(viewer: Viewer, type: string): Sql | undefined {
  if (!scopesOf(viewer, type)) return undefined;
  return (bind) => `
    select id from waybill.cases c
    where c.tenant = ${bind(viewer.tenant)} and c.type = ${bind(type)} and ${seesCase(viewer, bind)}`;
}

/** Undefined unless the viewer sees the type's cases through scopes alone. */
function scopesOf({ readsAll, memberships }: Viewer, type: string) {
  const scopes = memberships.filter(({ caseType }) => caseType === type).map(({ scope }) => scope);
  if (readsAll || scopes.length === 0 || !scopes.every((it) => it !== null)) return undefined;
  return [...new Map(scopes.map((it) => [JSON.stringify([it.fact, it.values]), it])).values()];
}

export function typeSource({ tenant }: Viewer, { type }: TypeFilter): Sql {
  return (bind) =>
    `select id from waybill.cases where tenant = ${bind(tenant)} and type = ${bind(type)}`;
}

/** The `is true` keeps it a look-up in a hash, which leaves the rows in their order. */
export function isAmong(id: string, ids: readonly Id[], bind: Bind): string {
  return ids.length === 0 ? "false" : `((${id} in (${listSource(ids)(bind)})) is true)`;
}

export function listSource(ids: readonly Id[]): Sql {
  return (bind) => `select unnest(${bind(`{${ids.join()}}`)}::bigint[]) as id`;
}

/** It may give a case twice. */
export function instanceSource({ tenant }: Viewer, filter: CaseFilter): Sql | undefined {
  if (!filter.states && filter.process === undefined) return undefined;
  return (bind) => `select r.case_id as id from waybill.processes r
    where r.tenant = ${bind(tenant)} and ${isWantedInstance(filter, bind)}`;
}

export function containmentSource(
  { tenant }: Viewer,
  { type, where }: TypeFilter,
): Sql | undefined {
  const patterns = patternsOf(where);
  if (!patterns) return undefined;
  const ofParts = patterns.map(withinOnePart);
  return (bind) => `
    select id from (select tenant, type, id from waybill.cases c where ${containsAny(patterns, bind)} offset 0) c
    where tenant = ${bind(tenant)} and type = ${bind(type)}
    union all
    select distinct case_id
    from (select tenant, case_id from waybill.fact_parts c where ${containsAny(ofParts, bind)} offset 0) c
    where tenant = ${bind(tenant)}`;
}

/** One member of each list and record of the pattern, since two may be in different parts. */
function withinOnePart(pattern: Value): Value {
  if (isList(pattern)) return pattern.slice(0, 1).map(withinOnePart);
  if (!isFields(pattern)) return pattern;
  const fields = Object.entries(pattern);
  const telling = fields.find(([, value]) => typeof value === "string") ?? fields[0];
  return telling ? { [telling[0]]: withinOnePart(telling[1]) } : pattern;
}

export interface WordSources {
  readonly all: Sql;
  /** Whether the case with this id has the words. */
  readonly has: (id: string, bind: Bind) => string;
  /** It is quicker to test cases for the words than to gather all that have them. */
  readonly isCommon: boolean;
  /** If the words are frequent: the matches among the newest `count` cases before an id. */
  readonly recent: ((before: Id, count: number) => Sql) | undefined;
}

export async function wordSources(
  client: Queryable,
  tenant: string,
  type: string,
  search: Search,
): Promise<WordSources> {
  const mark = markOf(tenant, type);
  const ofType = (bind: Bind) => `w.tenant = ${bind(tenant)} and w.type = ${bind(type)}`;
  const newest = (bind: Bind, before: Id, count: number) => `(
    select * from waybill.case_words w where ${ofType(bind)} and case_id < ${bind(before)}
    order by case_id desc limit ${bind(count)}) w`;
  const words = search.flat();
  const [sample] = await select<{ shares: (number | null)[] }>(client, (bind) => {
    const shares = [search, ...words.map((word) => [[word]])].map(
      (it) => `avg((${hasWords(mark, it, bind)})::integer)::float8`,
    );
    return `select array[${shares.join()}] as shares from ${newest(bind, Number.MAX_SAFE_INTEGER, SAMPLE)}`;
  });
  const [whole, ...shares] = sample!.shares;
  const shareOf = (word: string) => shares[words.indexOf(word)] ?? 0;
  const telling = search.map((all) => {
    const rare = all.filter((word) => shareOf(word) < COMMON_WORD);
    return rare.length > 0 ? rare : all;
  });
  const anyTelling = telling.flat().map((word) => [word]);
  const withSomeInParts = (bind: Bind) => `
    select distinct case_id
    from (select * from waybill.part_words where words @@ ${queryOf(mark, anyTelling, bind)} offset 0) p
    where tenant = ${bind(tenant)}`;
  const recent = (before: Id, count: number) => (bind: Bind) =>
    `select case_id as id from ${newest(bind, before, count)} where ${hasWords(mark, search, bind)}`;
  return {
    has: (id, bind) =>
      `(select ${hasWords(mark, search, bind)} from waybill.case_words w where ${ofType(bind)} and w.case_id = ${id})`,
    all: (bind) => `
      select case_id as id
      from (
        (select * from waybill.case_words where words @@ ${queryOf(mark, telling, bind)} offset 0)
        union all
        select w.* from (${withSomeInParts(bind)}) found, lateral (
          select * from waybill.case_words w where ${ofType(bind)} and case_id = found.case_id offset 0
        ) w
        where not w.words @@ ${queryOf(mark, telling, bind)}
      ) w
      where ${ofType(bind)} and ${hasWords(mark, search, bind)}`,
    isCommon: (whole ?? 0) >= COMMON_SEARCH,
    recent: (whole ?? 0) >= FREQUENT_SEARCH ? recent : undefined,
  };
}
