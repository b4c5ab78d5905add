import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { allOf, type Bind, select, type Sql } from "../reads/select.js";
import type { Viewer } from "../reads/viewer.js";
import { type CaseFilter, caseOf, matchesFilter, type TypeFilter } from "./case-filter.js";
import { type CaseSlice, comesAfter, inOrder, orderValue } from "./case-order.js";
import { readsEverywhere } from "./condition.js";
import { readPendingCases, type TypeCoverage } from "./coverage.js";
import { sortingId } from "./search-layout.js";
import * as sources from "./sources.js";

/** So many cases are visited sooner than another source is read. */
const FEW = 500;
/** So many of a partner's cases are visited sooner than a range or a word is searched for them. */
const FEW_OWN = 1500;
/** The most ids that are taken from a source: an index alone gives them, or each costs a row. */
const MOST_KEYS = 20_000;
const MOST_ROWS = 5000;
/** How many of the newest cases, or of their words, are tried for each case that a page needs. */
const TRIED_CASES = 20;
const TRIED_WORDS = 600;
/** A partner with too many cases to take may still have only one in fifty. */
const TRIED_FOR_PARTNER = 100;
const MOST_PENDING = 20_000;

export interface CaseSearch {
  /** All its statements see one snapshot. */
  readonly client: Queryable;
  readonly viewer: Viewer;
}

/**
 * Finds the cases of one type that match a filter. The statistics know little of what is within
 * facts, so it chooses its own way. Every way gives the same cases.
 *
 * To visit a case costs far more than to read its id from an index. So it first takes the ids of
 * each source that is small enough, and visits only the cases that all of them have.
 */
export class TypeFinder {
  private readonly filter: CaseFilter;
  private ranges: readonly sources.KeyRange[] = [];
  /** The sort keys that have the cases in the order that is asked for. */
  private ordering: sources.KeyRange | undefined;
  /** The cases of which the sort keys may say the wrong thing. */
  private pending: readonly Id[] = [];
  private words: sources.WordSources | undefined;
  /** Every match that is not pending is among these. Undefined until a source is small enough. */
  private candidates: readonly Id[] | undefined;
  /** All the candidates have the words. */
  private areWordsTaken = false;

  constructor(
    private readonly finding: CaseSearch,
    filter: CaseFilter,
    private readonly wanted: TypeFilter,
    private readonly coverage: TypeCoverage | undefined,
  ) {
    this.filter = { ...filter, types: [wanted] };
  }

  /** The ids of the slice's cases, among others that match and come after them. */
  async page(slice: CaseSlice): Promise<Id[]> {
    await this.prepare();
    const found = await (this.wanted.orderBy ? this.inOrder(slice) : this.newestFirst(slice));
    if (this.pending.length === 0) return found;
    return [...found, ...(await this.sort(this.casesOf(sources.listSource(this.pending)), slice))];
  }

  async count(): Promise<number> {
    await this.prepare();
    await this.narrow();
    const { candidates, pending } = this;
    const source = candidates
      ? sources.listSource([...new Set([...candidates, ...pending])])
      : this.words?.all;
    const cases = source ? this.casesOf(source) : ALL_CASES;
    const [found] = await select<{ count: number }>(
      this.finding.client,
      (bind) => `select count(*) from ${cases(bind)} where ${this.matches(bind)}`,
    );
    return found!.count;
  }

  private async prepare(): Promise<void> {
    const { client, viewer } = this.finding;
    const { type, orderBy: path } = this.wanted;
    const { search } = this.filter;
    const usable = this.coverage?.sortings ?? [];
    const ranges = sources.rangesOf(viewer.tenant, this.wanted, usable);
    const sorting = path && sortingId(viewer.tenant, type, path);
    const isOrdered =
      path && usable.includes(sorting!) && readsEverywhere(viewer, type, path[0]!.name);
    const ownKeys = sources.partySource(viewer, type, usable);
    const needsKeys = ranges.size > 0 || isOrdered || ownKeys;
    const pending =
      needsKeys && (await readPendingCases(client, viewer.tenant, type, MOST_PENDING));
    if (pending) {
      this.pending = pending;
      this.ranges = [...ranges.values()];
      if (isOrdered) this.ordering = ranges.get(sorting!) ?? { sorting: sorting!, path, tests: [] };
    }
    if (pending && ownKeys) await this.take(ownKeys, MOST_KEYS);
    else await this.take(sources.scopeSource(viewer, type), MOST_ROWS);
    if (search && !this.hasFew) {
      this.words = await sources.wordSources(client, viewer.tenant, type, search);
    }
  }

  private async newestFirst(slice: CaseSlice): Promise<Id[]> {
    const { viewer } = this.finding;
    const { words, ranges, candidates: own } = this;
    const before = slice.after?.id ?? Number.MAX_SAFE_INTEGER;
    const tried = slice.limit * (viewer.readsAll || own ? TRIED_CASES : TRIED_FOR_PARTNER);
    const isFull = (ids: readonly Id[]) => ids.length === slice.limit;
    if (own && (own.length <= FEW_OWN || words?.isCommon)) {
      return this.walk(sources.listSource(own), slice);
    }

    // What is common is among the newest.
    let newest: Sql | undefined;
    if (words) {
      const isWorthTrying = words.isCommon || viewer.readsAll;
      newest = isWorthTrying ? words.recent?.(before, slice.limit * TRIED_WORDS) : undefined;
    } else if (ranges[0]) {
      const most = own ? slice.limit * 2 : tried;
      newest = sources.newestInRange(ranges[0], before, most, this.isCandidate);
    } else newest = own ? sources.listSource(own) : sources.typeSource(viewer, this.wanted);
    const ids = newest ? await this.walk(newest, slice, tried) : [];
    if (isFull(ids)) return ids;

    await this.narrow({ withWords: own !== undefined });
    if (this.candidates && (this.hasFew || !words || own)) {
      return this.walk(sources.listSource(this.candidates), slice);
    }
    if (words) return this.walk(words.all, slice);
    if (ranges[0]) return this.walk(sources.rangeSource(ranges[0]), slice);
    return this.sort(ALL_CASES, slice);
  }

  private async inOrder(slice: CaseSlice): Promise<Id[]> {
    await this.narrow({ except: this.ordering });
    const { ordering, words, candidates } = this;
    if (candidates && (this.hasFew || !ordering)) {
      return this.sort(this.casesOf(sources.listSource(candidates)), slice);
    }
    if (!ordering) return this.sort(words ? this.casesOf(words.all) : ALL_CASES, slice);

    const { after, limit } = slice;
    const [sign, direction] = this.filter.descending ? ["<", "desc"] : [">", "asc"];
    const read = (keys: Sql, column: string, most: number) =>
      this.ids(
        (bind) => `
          select s.id from (
            select k.case_id as id, ${column} as value from ${keys(bind)}
              and ${this.isCandidate("k.case_id", bind)}
            order by ${column} ${direction}, k.case_id ${direction} offset 0
          ) s, ${caseOf(this.finding.viewer, bind)}
          where ${this.isWorthVisit(bind)} and ${this.matches(bind)}
          order by s.value ${direction}, s.id ${direction} limit ${bind(most)}`,
      );
    const column = sources.keyColumn(ordering);
    const valued: Sql = (bind) => `${sources.valuedKeys(ordering, bind)}
      and ${after ? `(${column}, k.case_id) ${sign} (${bind(after.value)}, ${bind(after.id)})` : "true"}`;
    const isPastValues = after?.value === null;
    const nulls: Sql = (bind) => `${sources.nullKeys(ordering, bind)}
      and ${isPastValues ? `k.case_id ${sign} ${bind(after.id)}` : "true"}`;

    const ids = isPastValues ? [] : await read(valued, column, limit);
    if (ids.length === limit || ordering.tests.some(({ kind }) => kind !== "isNull")) return ids;
    return [...ids, ...(await read(nulls, "k.as_numeric", limit - ids.length))];
  }

  /** Takes the filter's sources, the cheapest first. */
  private async narrow(
    options: { except?: sources.KeyRange | undefined; withWords?: boolean } = {},
  ) {
    const { viewer } = this.finding;
    const { words, ranges, wanted } = this;
    const { except, withWords = true } = options;
    for (const range of ranges) {
      if (range !== except) await this.take(sources.rangeSource(range), MOST_KEYS);
    }
    if (withWords && words && !words.isCommon) {
      this.areWordsTaken = await this.take(words.all, MOST_KEYS);
    }
    const isInRange = ranges.some(({ tests }) => tests.some(({ kind }) => kind === "in"));
    if (!isInRange) await this.take(sources.containmentSource(viewer, wanted), MOST_ROWS);
    await this.take(sources.instanceSource(viewer, this.filter), MOST_ROWS);
  }

  /** Keeps the candidates that a source has, unless it has too many cases. Says whether it did. */
  private async take(source: Sql | undefined, most: number): Promise<boolean> {
    if (!source || this.hasFew) return false;
    const [found] = await select<{ ids: Id[] | null }>(
      this.finding.client,
      (bind) => `
        select case when count(*) <= ${most} then coalesce(to_json(array_agg(id)), '[]') end as ids
        from (${source(bind)} limit ${most + 1}) s`,
    );
    if (!found!.ids) return false;
    const ids = new Set(found!.ids);
    this.candidates = this.candidates?.filter((id) => ids.has(id)) ?? [...ids];
    return true;
  }

  private get hasFew(): boolean {
    return this.candidates !== undefined && this.candidates.length <= FEW;
  }

  /** Visits a source's cases, newest first, until it has a page or has tried `most`. */
  private walk(source: Sql, { after, limit }: CaseSlice, most?: number): Promise<Id[]> {
    return this.ids(
      (bind) => `
        select s.id from (
          select id from (${source(bind)}) s where ${after ? `id < ${bind(after.id)}` : "true"}
          order by id desc limit ${bind(most ?? null)}
        ) s, ${caseOf(this.finding.viewer, bind)}
        where ${this.isWorthVisit(bind)} and ${this.matches(bind)}
        order by s.id desc limit ${bind(limit)}`,
    );
  }

  /** Words take the longest to test, so only the cases that come first have theirs tested. */
  private sort(cases: Sql, { after, limit }: CaseSlice): Promise<Id[]> {
    const { viewer } = this.finding;
    const { search, ...rest } = this.filter;
    const sorted: Sql = (bind) => `
      from ${cases(bind)}
      where ${matchesFilter(viewer, rest, bind)} and ${comesAfter(viewer, rest, after, bind)}
      order by ${inOrder(viewer, rest, bind)}`;
    if (!search) return this.ids((bind) => `select c.id ${sorted(bind)} limit ${bind(limit)}`);
    const direction = rest.descending || !this.wanted.orderBy ? "desc" : "asc";
    return this.ids(
      (bind) => `
        select s.id from (
          select c.id, ${orderValue(viewer, rest, bind) ?? "null"} as value ${sorted(bind)} offset 0
        ) s, ${caseOf(viewer, bind)}
        where ${this.matches(bind)}
        order by ${this.wanted.orderBy ? `s.value ${direction} nulls last,` : ""} s.id ${direction}
        limit ${bind(limit)}`,
    );
  }

  private casesOf(source: Sql): Sql {
    return (bind) => `(${source(bind)}) s, ${caseOf(this.finding.viewer, bind)}`;
  }

  private readonly isCandidate = (id: string, bind: Bind): string =>
    this.candidates ? sources.isAmong(id, this.candidates, bind) : "true";

  /** Of `s.id`. The pending cases are visited apart. */
  private isWorthVisit(bind: Bind): string {
    return allOf([
      `not ${sources.isAmong("s.id", this.pending, bind)}`,
      this.words && !this.areWordsTaken ? this.words.has("s.id", bind) : "true",
    ]);
  }

  private matches(bind: Bind): string {
    return matchesFilter(this.finding.viewer, this.filter, bind);
  }

  private async ids(statement: Sql): Promise<Id[]> {
    return (await select<{ id: Id }>(this.finding.client, statement)).map(({ id }) => id);
  }
}

const ALL_CASES: Sql = () => "waybill.cases c";
