import { rankOf } from "../kernel/state/ready-tasks.js";
import type { Reading } from "../store/reads/large-values.js";
import { dueRankOf, type List, type Slice } from "../store/reads/lists.js";
import type { Seen } from "../store/reads/tables.js";
import { rowsOf } from "./answers/budgeted-reads.js";
import type { Context } from "./context.js";
import { keysetConnection, listConnection, type PageArgs } from "./paging.js";
import { connection, type Connection } from "./types/connection.js";

const RANKED_CURSOR = /^(.*)_(-?\d{1,16})$/;

/** In a list by priority or due time, a cursor ends in the rank that its task had, which may since have changed. */
export function taskConnection<Item>(
  context: Context,
  page: PageArgs,
  list: List<"tasks">,
  present: (row: Seen<"tasks">) => Item,
): Connection<Item> {
  if (!list.byPriority && !list.byDue) return listConnection(context, page, list, present);
  const { store, access } = context;
  const [, key = page.after, rank = 0] = RANKED_CURSOR.exec(page.after ?? "") ?? [];
  const read = ({ after, limit }: Slice, reading?: Reading) =>
    store.readList(access, list, { after: after && { ...after, rank: +rank }, limit }, reading);
  const source = { kind: rowsOf("tasks"), read, count: () => store.countList(access, list) };
  const rows = keysetConnection(context, { first: page.first, after: key }, source, (row) => row);
  return connection(async () => {
    const edges = (await rows.edges()).map(({ cursor, node }) => ({
      cursor: `${cursor}_${(list.byDue ? dueRankOf : rankOf)(node)}`,
      node: present(node),
    }));
    const { hasNextPage, hasPreviousPage } = await rows.pageInfo();
    return { edges, hasNextPage, hasPreviousPage };
  }, rows.totalCount);
}
