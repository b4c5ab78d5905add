import type { CaseFilter } from "../../store/finding/case-filter.js";
import { comparedAs, SORTED_CHARACTERS, typeAt } from "../../store/finding/fact-values.js";
import type { SeenCase } from "../../store/reads/cases.js";
import { isStorable } from "../../values/text.js";
import { CASES } from "../answers/budgeted-reads.js";
import type { Context } from "../context.js";
import { keysetConnection, type KeysetSource, notACursor, type PageArgs } from "../paging.js";
import { Case } from "../types/case.js";
import type { Connection } from "../types/connection.js";

const NUMBER = /^-?\d{1,2000}(?:\.\d{1,2000})?$/;

/** In a fact's order, a cursor also has its case's value then, so a later change does not move it. */
export function caseConnection(
  context: Context,
  page: PageArgs,
  filter: CaseFilter,
): Connection<Case> {
  const { store, access } = context;
  const orderBy = filter.types?.[0]?.orderBy;
  const isNumeric = orderBy && comparedAs(typeAt(orderBy)) === "numeric";
  const [key, suffix] = orderBy && page.after ? page.after.split(".", 2) : [page.after];
  const value =
    orderBy && page.after ? readSortValue(suffix ?? undefined, isNumeric === true) : undefined;
  const values = new Map<number, string | null | undefined>();
  const source: KeysetSource<SeenCase> = {
    kind: CASES,
    async read({ after, limit }, reading) {
      const slice = { after: after && { id: after.id, value }, limit };
      const rows = await store.findCases(access, filter, slice, reading);
      for (const { id, sortValue } of rows) values.set(id, sortValue);
      return rows;
    },
    count: () => store.countCases(access, filter),
    cursorSuffix: ({ id }) => (orderBy ? `.${suffixOf(values.get(id) ?? null)}` : ""),
  };
  return keysetConnection(
    context,
    { first: page.first, after: key },
    source,
    (row) => new Case(row),
  );
}

function suffixOf(value: string | null): string {
  return value === null ? "n" : `v${Buffer.from(value).toString("base64url")}`;
}

function readSortValue(suffix: string | undefined, isNumeric: boolean): string | null {
  if (suffix === "n") return null;
  const value = Buffer.from(suffix?.slice(1) ?? "", "base64url").toString();
  const fits = isNumeric
    ? NUMBER.test(value)
    : isStorable(value) && value.length <= 2 * SORTED_CHARACTERS;
  if (fits && suffixOf(value) === suffix) return value;
  throw notACursor();
}
