import { ArgsType, Field, Int } from "type-graphql";
import type { RowKey } from "../store/global-id.js";
import type { ValueSelection } from "../store/reads/large-values.js";
import type { List, Slice } from "../store/reads/lists.js";
import type { ChildPage, ChildTable } from "../store/reads/rows.js";
import type { Seen, Table } from "../store/reads/tables.js";
import { Refusal } from "../values/refusal.js";
import {
  batchedByReading,
  keyOf,
  type KeyedRow,
  readWithinBudget,
  type RowKind,
  rowsOf,
} from "./answers/budgeted-reads.js";
import { batched } from "./batched.js";
import type { Context } from "./context.js";
import { limitExceeded } from "./limit-exceeded.js";
import { connection, type Connection } from "./types/connection.js";

const DEFAULT_PAGE = 50;

@ArgsType()
export class PageArgs {
  @Field(() => Int, { nullable: true, defaultValue: DEFAULT_PAGE }) first?: number | null;
  @Field(() => String, { nullable: true }) after?: string | null;
}

/** For the lists inside one instance. */
@ArgsType()
export class InnerPageArgs {
  @Field(() => Int, { nullable: true, defaultValue: 100 }) first?: number | null;
  @Field(() => String, { nullable: true }) after?: string | null;
}

export function pageSize({ limits }: Context, { first }: PageArgs): number {
  const size = first ?? Math.min(DEFAULT_PAGE, limits.page);
  if (size < 0) throw new Refusal("BAD_USER_INPUT", "`first` must not be negative", ["first"]);
  if (size > limits.page) throw limitExceeded(limits, "page", "items in a page");
  return size;
}

/** Every list counts its items here, which bounds an answer however its query nests. */
export function counted<Item>(context: Context, items: readonly Item[]): readonly Item[] {
  context.items += items.length;
  if (context.items > context.limits.queryItems) throw tooManyItems(context);
  return items;
}

function tooManyItems({ limits }: Pick<Context, "limits">): Refusal {
  return limitExceeded(limits, "queryItems", "items in the lists of one answer");
}

export interface KeysetSource<Row> {
  /** Absent if the rows are always small. */
  readonly kind?: RowKind<Row>;
  read(slice: Slice, reading?: ValueSelection): Promise<readonly Row[]>;
  count(): Promise<number>;
  /** Where a key does not say all of a row's place in the list. */
  cursorSuffix?(row: Row): string;
}

/** A cursor is a row's key, so a page costs the same however far in it is, and rows never shift. */
export function keysetConnection<Row extends KeyedRow, Item>(
  context: Context,
  page: PageArgs,
  source: KeysetSource<Row>,
  present: (row: Row) => Item,
): Connection<Item> {
  const size = pageSize(context, page);
  const after = typeof page.after === "string" ? parseCursor(page.after) : null;
  const read = async () => {
    let hasMoreRows = false;
    const readPage = async (reading?: ValueSelection) => {
      const rows = await source.read({ after, limit: size + 1 }, reading);
      hasMoreRows = rows.length > size;
      return rows.slice(0, size);
    };
    const { rows, isShort } = source.kind
      ? await readWithinBudget(context, source.kind, readPage)
      : { rows: await readPage(), isShort: false };
    const edges = counted(context, rows).map((row) => ({
      cursor: cursorOf(keyOf(row)) + (source.cursorSuffix?.(row) ?? ""),
      node: present(row),
    }));
    return { edges, hasNextPage: hasMoreRows || isShort, hasPreviousPage: after !== null };
  };
  return connection(read, () => source.count());
}

export function listConnection<Name extends Table, Item>(
  context: Context,
  page: PageArgs,
  list: List<Name>,
  present: (row: Seen<Name>) => Item,
): Connection<Item> {
  const { store, access } = context;
  const read = (slice: Slice, reading?: ValueSelection) =>
    store.readList(access, list, slice, reading);
  const count = () => store.countList(access, list);
  return keysetConnection(context, page, { kind: rowsOf(list.table), read, count }, present);
}

/** A parent's children in a table. All the parents in an answer share one statement. */
export function childrenIn<Name extends ChildTable>(
  table: Name,
): (context: Context, parent: RowKey) => KeysetSource<Seen<Name>> {
  const read = batchedByReading(async (pages: readonly ChildPage[], services, access, reading) => {
    // Each page reads one row more than it shows.
    const most = services.limits.queryItems + pages.length;
    const children = await services.store.readChildren(access, table, pages, most + 1, reading);
    if (children.flat().length > most) throw tooManyItems(services);
    return children;
  });
  const count = batched((parents: readonly RowKey[], { store }, access) =>
    store.countChildren(access, table, parents),
  );
  return (context, { caseId, id }) => ({
    kind: rowsOf(table),
    read: ({ after, limit }, reading) =>
      read(context, { caseId, id, after: after?.id ?? 0, limit }, reading),
    count: () => count(context, { caseId, id }),
  });
}

function cursorOf({ id, caseId }: RowKey): string {
  return `${id.toString(36)}-${caseId.toString(36)}`;
}

function parseCursor(cursor: string): RowKey {
  const [id = NaN, caseId = NaN] = cursor.split("-", 2).map((part) => parseInt(part, 36));
  const isWhole = Number.isSafeInteger(id) && Number.isSafeInteger(caseId);
  if (isWhole && cursorOf({ id, caseId }) === cursor) return { id, caseId };
  throw notACursor();
}

export function notACursor(): Refusal {
  return new Refusal("BAD_USER_INPUT", "`after` is not a cursor of this list", ["after"]);
}
