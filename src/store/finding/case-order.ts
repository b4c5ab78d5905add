import type { Id } from "../../kernel/rows.js";
import type { Bind } from "../reads/select.js";
import type { Viewer } from "../reads/viewer.js";
import { type CaseFilter, seenSortValue } from "./case-filter.js";

/*
 * With no fact to order by, the newest case is first. Otherwise cases go by the fact and then by
 * their ids, both in one direction, and those with no value come last in either.
 */

export interface CaseSlice {
  /** `value` is the text of that case's sort value, in a list that is in a fact's order. */
  readonly after: { readonly id: Id; readonly value?: string | null | undefined } | null;
  readonly limit: number;
}

/** Of the case `c`. Undefined if the list is not in a fact's order. */
export function orderValue(viewer: Viewer, { types }: CaseFilter, bind: Bind): string | undefined {
  if (!types?.[0]?.orderBy) return undefined;
  const values = types.map((it) => `when ${bind(it.type)} then ${seenSortValue(viewer, it, bind)}`);
  return `(case c.type ${values.join(" ")} end)`;
}

export function inOrder(viewer: Viewer, filter: CaseFilter, bind: Bind): string {
  const value = orderValue(viewer, filter, bind);
  const direction = filter.descending ? "desc" : "asc";
  return value ? `${value} ${direction} nulls last, c.id ${direction}` : "c.id desc";
}

export function comesAfter(
  viewer: Viewer,
  filter: CaseFilter,
  after: CaseSlice["after"],
  bind: Bind,
): string {
  if (!after) return "true";
  const value = orderValue(viewer, filter, bind);
  if (!value) return `c.id < ${bind(after.id)}`;
  const sign = filter.descending ? "<" : ">";
  if (after.value === null) return `${value} isnull and c.id ${sign} ${bind(after.id)}`;
  return `coalesce((${value}, c.id) ${sign} (${bind(after.value)}, ${bind(after.id)}), true)`;
}
