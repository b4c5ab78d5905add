import type { ValueSelection } from "../store/reads/large-values.js";
import { ranksOf, type List, type Slice } from "../store/reads/lists.js";
import type { Seen } from "../store/reads/tables.js";
import { rowsOf } from "./answers/budgeted-reads.js";
import type { Context } from "./context.js";
import { keysetConnection, listConnection, type PageArgs } from "./paging.js";
import type { Connection } from "./types/connection.js";

const RANKED_CURSOR = /^([^_]*)((?:_-?\d{1,16}){1,2})$/;

/** In a list by priority or due time, a cursor ends in the ranks that its task had, which may since have changed. */
export function taskConnection<Item>(
  context: Context,
  page: PageArgs,
  list: List<"tasks">,
  present: (row: Seen<"tasks">) => Item,
): Connection<Item> {
  if (!list.byPriority && !list.byDue) return listConnection(context, page, list, present);
  const { store, access } = context;
  const [, key = page.after, suffix = ""] = RANKED_CURSOR.exec(page.after ?? "") ?? [];
  const ranks = suffix.split("_").slice(1).map(Number);
  const source = {
    kind: rowsOf("tasks"),
    read: ({ after, limit }: Slice, reading?: ValueSelection) =>
      store.readList(access, list, { after: after && { ...after, ranks }, limit }, reading),
    count: () => store.countList(access, list),
    cursorSuffix: (row: Seen<"tasks">) => `_${ranksOf(list, row).join("_")}`,
  };
  return keysetConnection(context, { first: page.first, after: key }, source, present);
}
