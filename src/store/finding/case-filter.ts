import { BUILT_IN_CASES } from "../../kernel/messages/address.js";
import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { allOf, anyOf, type Bind, select } from "../reads/select.js";
import { seesRow } from "../reads/tables.js";
import { hasWordsOfTenure } from "../reads/tenures.js";
import { readsFact, seesCase, type Viewer } from "../reads/viewer.js";
import { type Condition, meets, readsEverywhere } from "./condition.js";
import { type FactPath, sortValue } from "./fact-values.js";
import { type Search, showsWords } from "./words.js";

/** Which cases are wanted, and in what order. Each part that is given must match. */
export interface CaseFilter {
  /** A case must be of one of these types. Null for any, in a filter with no other part. */
  readonly types: readonly TypeFilter[] | null;
  readonly search?: Search | undefined;
  /** One of its process instances must have both. */
  readonly states?: readonly string[] | undefined;
  readonly process?: string | undefined;
  readonly descending?: boolean;
}

export interface TypeFilter {
  readonly type: string;
  readonly where: Condition;
  /** All the types of a filter have it, and of one kind, or none has. Then the newest is first. */
  readonly orderBy?: FactPath | undefined;
}

/** SQL: whether the case `c` is the viewer's to see, and matches. */
export function matchesFilter(viewer: Viewer, filter: CaseFilter, bind: Bind): string {
  const { types, search, states, process } = filter;
  const ofType = ({ type, where }: TypeFilter) =>
    allOf([
      `c.type = ${bind(type)}`,
      meets(viewer, type, where, bind),
      search ? showsWords(viewer, type, search, bind) : "true",
      ...viewer.memberships.flatMap(({ caseType, scope }) =>
        search && scope && caseType === type ? hasWordsOfTenure(scope, bind) : [],
      ),
    ]);
  const hasInstance = () => `exists (
    select from waybill.processes r where r.tenant = c.tenant and r.case_id = c.id
      and ${isWantedInstance(filter, bind)} and ${seesRow("processes", viewer, bind)} offset 0)`;
  return allOf([
    `c.tenant = ${bind(viewer.tenant)}`,
    seesCase(viewer, bind),
    types ? anyOf(types.map(ofType)) : `c.type <> all (${bind(BUILT_IN_CASES)})`,
    states || process !== undefined ? hasInstance() : "true",
  ]);
}

/** Of the process instance `r`. */
export function isWantedInstance({ states, process }: CaseFilter, bind: Bind): string {
  return allOf([
    states ? `r.state = any(${bind(states)}::text[])` : "true",
    process === undefined ? "true" : `r.process = ${bind(process)}`,
  ]);
}

/** What the case `c` is put in order by. Where the viewer does not read the fact, it is null. */
export function seenSortValue(viewer: Viewer, { type, orderBy }: TypeFilter, bind: Bind): string {
  const [value, fact] = [sortValue(orderBy!, bind), orderBy![0]!.name];
  if (readsEverywhere(viewer, type, fact)) return value;
  return `case when ${readsFact(viewer, bind, fact)} then ${value} end`;
}

/** Those of the cases that the viewer sees, and that match. */
export async function matchingAmong(
  client: Queryable,
  viewer: Viewer,
  filter: CaseFilter,
  ids: readonly Id[],
): Promise<Id[]> {
  const rows = await select<{ id: Id }>(
    client,
    (bind) => `
      select c.id from unnest(${bind(ids)}::bigint[]) s (id), ${caseOf(viewer, bind)}
      where ${matchesFilter(viewer, filter, bind)}`,
  );
  return rows.map(({ id }) => id);
}

/** The case `c` whose id is `s.id`. The `offset` keeps this a lookup, whatever the statistics. */
export function caseOf({ tenant }: Viewer, bind: Bind): string {
  return `lateral (select * from waybill.cases where tenant = ${bind(tenant)} and id = s.id offset 0) c`;
}
