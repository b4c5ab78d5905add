import { setTimeout } from "node:timers/promises";
import type pg from "pg";
import type { Id } from "../../kernel/rows.js";
import { limitName, type Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import type { Queryable } from "../database.js";
import { wasCancelled } from "../failures.js";
import { seenCaseColumns, type SeenCase } from "../reads/cases.js";
import { WHOLE_ROWS } from "../reads/large-values.js";
import { select, type Sql } from "../reads/select.js";
import type { Viewer } from "../reads/viewer.js";
import { inTransaction } from "../transaction.js";
import { type CaseFilter, caseOf, matchesFilter } from "./case-filter.js";
import { type CaseSlice, comesAfter, inOrder, orderValue } from "./case-order.js";
import { conjuncts } from "./condition.js";
import { readCoverage } from "./coverage.js";
import { TypeFinder } from "./type-finder.js";

const POLL_MS = 100;

export interface FindServices {
  readonly pool: pg.Pool;
  readonly limits: Limits;
}

export interface FoundCase extends SeenCase {
  /** What `CaseSlice.after` needs to go on from it. */
  readonly sortValue?: string | null;
}

/** A page of the cases that the viewer sees and that match, in the filter's order. */
export function findCases(
  services: FindServices,
  viewer: Viewer,
  filter: CaseFilter,
  slice: CaseSlice,
  reading = WHOLE_ROWS,
): Promise<FoundCase[]> {
  const read = (client: Queryable, cases: Sql) =>
    select<FoundCase>(
      client,
      (bind) => `
        select ${seenCaseColumns(viewer, bind, reading)},
          ${orderValue(viewer, filter, bind) ?? "null"}::text as "sortValue"
        from (
          select c.* from ${cases(bind)} order by ${inOrder(viewer, filter, bind)} limit ${bind(slice.limit)}
        ) c order by ${inOrder(viewer, filter, bind)}`,
    );
  if (isPlain(filter)) {
    return read(
      services.pool,
      (bind) => `waybill.cases c
        where ${matchesFilter(viewer, filter, bind)} and ${comesAfter(viewer, filter, slice.after, bind)}`,
    );
  }
  return withFinders(services, viewer, filter, async (client, finders) => {
    const ids = new Set<Id>();
    for await (const finder of finders) for (const id of await finder.page(slice)) ids.add(id);
    if (ids.size === 0) return [];
    return read(
      client,
      (bind) => `unnest(${bind([...ids])}::bigint[]) s (id), ${caseOf(viewer, bind)}`,
    );
  });
}

export async function countCases(
  services: FindServices,
  viewer: Viewer,
  filter: CaseFilter,
): Promise<number> {
  if (isPlain(filter)) {
    const [found] = await select<{ count: number }>(
      services.pool,
      (bind) => `select count(*) from waybill.cases c where ${matchesFilter(viewer, filter, bind)}`,
    );
    return found!.count;
  }
  return withFinders(services, viewer, filter, async (_client, finders) => {
    let count = 0;
    for await (const finder of finders) count += await finder.count();
    return count;
  });
}

/** It asks for no more than a type, so an index has its cases in order. */
function isPlain({ types, search, states, process }: CaseFilter): boolean {
  if (!types) return true;
  const isOfType = types.every(({ where, orderBy }) => !orderBy && conjuncts(where).length === 0);
  return isOfType && !search && !states && process === undefined;
}

/** Runs `work` on one snapshot and within the time limit, with a finder for each type. */
async function withFinders<Result>(
  { pool, limits }: FindServices,
  viewer: Viewer,
  filter: CaseFilter,
  work: (client: Queryable, finders: AsyncIterable<TypeFinder>) => Promise<Result>,
): Promise<Result> {
  const deadline = performance.now() + limits.findSeconds * 1000;
  if (filter.search) await awaitWords(pool, viewer.tenant, filter, deadline);
  async function* findersOn(client: Queryable) {
    const coverage = new Map(
      Object.entries((await readCoverage(client, viewer.tenant))?.types ?? {}),
    );
    for (const wanted of filter.types ?? []) {
      // Sources are to be read through their indexes, and workers take longer to start than they save.
      await client.query(`set local max_parallel_workers_per_gather = 0; set local enable_seqscan = off;
        set local statement_timeout = ${Math.max(1, Math.ceil(deadline - performance.now()))}`);
      yield new TypeFinder({ client, viewer }, filter, wanted, coverage.get(wanted.type));
    }
  }
  try {
    return await inTransaction(
      pool,
      (client) => work(client, findersOn(client)),
      "repeatable read",
    );
  } catch (error) {
    if (!wasCancelled(error)) throw error;
    throw new Refusal(
      "LIMIT_EXCEEDED",
      `finding these cases takes more than ${limits.findSeconds} s (${limitName("findSeconds")}): ` +
        "narrow the filter, or declare an `index` on the fact",
    );
  }
}

/** After an upgrade, a search would otherwise miss the cases that have no words yet. */
async function awaitWords(pool: pg.Pool, tenant: string, { types }: CaseFilter, deadline: number) {
  for (;;) {
    const coverage = await readCoverage(pool, tenant);
    if (types?.every(({ type }) => coverage?.types[type]?.hasWords)) return;
    if (performance.now() + 2 * POLL_MS > deadline) {
      throw new Refusal(
        "UNAVAILABLE",
        "the stored cases are still being read for search: try again soon",
      );
    }
    await setTimeout(POLL_MS);
  }
}
