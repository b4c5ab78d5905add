import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { type Bind, select, type Sql } from "../reads/select.js";
import { seesCase, type Viewer } from "../reads/viewer.js";
import { type CaseFilter, caseOf, matchesFilter, type TypeFilter } from "./case-filter.js";
import { type CaseSlice, comesAfter, inOrder } from "./case-order.js";
import { readsEverywhere } from "./condition.js";
import { readPendingCases, type TypeCoverage } from "./coverage.js";
import { sortingId } from "./search-layout.js";
import * as sources from "./sources.js";

/** To visit so many cases takes about as long as to find a page among a million that has them. */
const FEW = 5000;
/** How many of the newest cases, or of their words, are tried for each case that a page needs. */
const TRIED_CASES = 20;
const TRIED_WORDS = 200;
const MOST_PENDING = 20_000;

export interface Finding {
  /** All its statements see one snapshot. */
  readonly client: Queryable;
  readonly viewer: Viewer;
  readonly seesFew: boolean;
}

/**
 * Finds the cases of one type that match a filter. The statistics know little of what is within
 * facts, so it chooses its own way. Every way gives the same cases.
 */
export class TypeFinder {
  private readonly filter: CaseFilter;
  private ranges: readonly sources.KeyRange[] = [];
  /** The sort keys that have the cases in the order that is asked for. */
  private ordering: sources.KeyRange | undefined;
  /** The cases of which the sort keys may say the wrong thing. */
  private pending: readonly Id[] = [];
  private words: sources.WordSources | undefined;

  constructor(
    private readonly finding: Finding,
    filter: CaseFilter,
    private readonly wanted: TypeFilter,
    private readonly coverage: TypeCoverage | undefined,
  ) {
    this.filter = { ...filter, types: [wanted] };
  }

  /** The ids of the slice's cases, among others that match and come after them. */
  async page(slice: CaseSlice): Promise<Id[]> {
    if (this.finding.seesFew) return this.sort(this.ownCases, slice);
    await this.prepare();
    const found = await (this.wanted.orderBy ? this.inOrder(slice) : this.newestFirst(slice));
    if (this.pending.length === 0) return found;
    return [...found, ...(await this.sort(this.casesOf(sources.listSource(this.pending)), slice))];
  }

  async count(): Promise<number> {
    let cases = this.ownCases;
    if (!this.finding.seesFew) {
      await this.prepare();
      const few = await this.few();
      const source = few
        ? sources.listSource([...new Set([...few, ...this.pending])])
        : this.words?.all;
      cases = source ? this.casesOf(source) : ALL_CASES;
    }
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
    if (search) this.words = await sources.wordSources(client, viewer.tenant, type, search);
    const usable = this.coverage?.sortings ?? [];
    const ranges = sources.rangesOf(viewer.tenant, this.wanted, usable);
    const sorting = path && sortingId(viewer.tenant, type, path);
    const isOrdered =
      path && usable.includes(sorting!) && readsEverywhere(viewer, type, path[0]!.name);
    if (ranges.size === 0 && !isOrdered) return;
    const pending = await readPendingCases(client, viewer.tenant, type, MOST_PENDING);
    if (!pending) return;
    this.pending = pending;
    this.ranges = [...ranges.values()];
    if (isOrdered) this.ordering = ranges.get(sorting!) ?? { sorting: sorting!, path, tests: [] };
  }

  private async newestFirst(slice: CaseSlice): Promise<Id[]> {
    const { viewer } = this.finding;
    const { words, ranges } = this;
    const before = slice.after?.id ?? Number.MAX_SAFE_INTEGER;
    const tried = slice.limit * TRIED_CASES;
    const ofType: Sql = (bind) =>
      `select id from waybill.cases where tenant = ${bind(viewer.tenant)} and type = ${bind(this.wanted.type)}`;
    const isFull = (ids: readonly Id[]) => ids.length === slice.limit;

    // What is common is among the newest.
    if (!words || words.recent) {
      const ids = words?.recent
        ? await this.walk(words.recent(before, slice.limit * TRIED_WORDS), slice, tried)
        : await this.walk(ofType, slice, tried);
      if (isFull(ids)) return ids;
    }
    const few = await this.few({ withWords: false });
    if (few) return this.walk(sources.listSource(few), slice);
    if (words) return this.walk(words.all, slice);
    if (!ranges[0]) return this.sort(ALL_CASES, slice);
    // To keep only the newest of a wide range is much quicker than to sort it.
    const ids = await this.walk(sources.rangeSource(ranges[0]), slice, tried);
    return isFull(ids) ? ids : this.walk(sources.rangeSource(ranges[0]), slice);
  }

  private async inOrder(slice: CaseSlice): Promise<Id[]> {
    const { ordering, words } = this;
    const few = await this.few({ except: ordering });
    if (few) return this.sort(this.casesOf(sources.listSource(few)), slice);
    if (!ordering) return this.sort(words ? this.casesOf(words.all) : ALL_CASES, slice);

    const { after, limit } = slice;
    const [sign, direction] = this.filter.descending ? ["<", "desc"] : [">", "asc"];
    const read = (keys: Sql, column: string, most: number) =>
      this.ids(
        (bind) => `
          select s.id from (
            select k.case_id as id, ${column} as value from ${keys(bind)}
            order by ${column} ${direction}, k.case_id ${direction} offset 0
          ) s, ${caseOf(this.finding.viewer, bind)}
          where ${this.isSettled(bind)} and ${this.matches(bind)}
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

  /** The cases of the first source that has only a few. */
  private async few(options: { except?: sources.KeyRange | undefined; withWords?: boolean } = {}) {
    const { viewer } = this.finding;
    const { except, withWords = true } = options;
    const isInRange = this.ranges.some(({ tests }) => tests.some(({ kind }) => kind === "in"));
    const candidates = [
      ...this.ranges.filter((range) => range !== except).map(sources.rangeSource),
      withWords && !this.words?.recent && this.words?.all,
      !isInRange && sources.containmentSource(viewer, this.wanted),
      sources.instanceSource(viewer, this.filter),
    ];
    for (const source of candidates) {
      if (!source) continue;
      const [found] = await select<{ ids: Id[] | null }>(
        this.finding.client,
        (bind) => `
          select case when count(*) <= ${FEW} then coalesce(json_agg(id), '[]') end as ids
          from (${source(bind)} limit ${FEW + 1}) s`,
      );
      if (found!.ids) return [...new Set(found!.ids)];
    }
    return undefined;
  }

  /** Visits a source's cases, newest first, until it has a page or has tried `most`. */
  private walk(source: Sql, { after, limit }: CaseSlice, most?: number): Promise<Id[]> {
    return this.ids(
      (bind) => `
        select s.id from (
          select id from (${source(bind)}) s where ${after ? `id < ${bind(after.id)}` : "true"}
          order by id desc limit ${bind(most ?? null)}
        ) s, ${caseOf(this.finding.viewer, bind)}
        where ${this.isSettled(bind)} and ${this.matches(bind)} order by s.id desc limit ${bind(limit)}`,
    );
  }

  /** Leaves it to the planner. */
  private sort(cases: Sql, { after, limit }: CaseSlice): Promise<Id[]> {
    const { viewer } = this.finding;
    return this.ids(
      (bind) => `
        select c.id from ${cases(bind)}
        where ${this.matches(bind)} and ${comesAfter(viewer, this.filter, after, bind)}
        order by ${inOrder(viewer, this.filter, bind)} limit ${bind(limit)}`,
    );
  }

  private readonly ownCases: Sql = (bind) => {
    const { viewer } = this.finding;
    return `(select * from waybill.cases c
      where c.tenant = ${bind(viewer.tenant)} and ${seesCase(viewer, bind)} offset 0) c`;
  };

  private casesOf(source: Sql): Sql {
    return (bind) => `(${source(bind)}) s, ${caseOf(this.finding.viewer, bind)}`;
  }

  private isSettled(bind: Bind): string {
    return `s.id <> all(${bind(this.pending)}::bigint[])`;
  }

  private matches(bind: Bind): string {
    return matchesFilter(this.finding.viewer, this.filter, bind);
  }

  private async ids(statement: Sql): Promise<Id[]> {
    return (await select<{ id: Id }>(this.finding.client, statement)).map(({ id }) => id);
  }
}

const ALL_CASES: Sql = () => "waybill.cases c";
