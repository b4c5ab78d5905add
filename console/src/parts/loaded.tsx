import type { ReactNode } from "react";
import { isUnavailable } from "../api/request";
import { common } from "../words/common";
import { Notice } from "./notice";

export interface Asked<Data> {
  readonly data: Data | undefined;
  readonly error: Error | null;
  readonly refetch: () => unknown;
}

export interface AskedList<Item> extends Asked<readonly Item[]> {
  readonly hasNextPage: boolean;
  readonly isFetchingNextPage: boolean;
  readonly fetchNextPage: () => unknown;
}

/** What was loaded stays in view while the server is away, which the frame's banner tells of. */
export function Loaded<Data>(props: { query: Asked<Data>; children: (data: Data) => ReactNode }) {
  const { data, error, refetch } = props.query;
  const isAway = isUnavailable(error);
  if (data === undefined && !error) return <Loading />;
  return (
    <>
      {error && !(isAway && data !== undefined) && (
        <Notice tone="bad" title={common.failed}>
          <p>{error.message}</p>
          <button onClick={() => refetch()}>{common.tryAgain}</button>
        </Notice>
      )}
      {data !== undefined && props.children(data)}
    </>
  );
}

export function Loading() {
  return (
    <div className="loading" role="status">
      <span className="unseen">{common.loading}</span>
    </div>
  );
}

export function Empty({ children }: { children: ReactNode }) {
  return <p className="empty">{children}</p>;
}

interface RowsProps<Item> {
  readonly empty: string;
  readonly children: (item: Item) => ReactNode;
}

export function Rows<Item extends { id: string }>(
  props: RowsProps<Item> & { items: readonly Item[] },
) {
  if (props.items.length === 0) return <Empty>{props.empty}</Empty>;
  return (
    <ul className="rows">
      {props.items.map((item) => (
        <li key={item.id}>{props.children(item)}</li>
      ))}
    </ul>
  );
}

export function PagedRows<Item extends { id: string }>({
  query,
  ...rest
}: RowsProps<Item> & { query: AskedList<Item> }) {
  return (
    <>
      <Loaded query={query}>{(items) => <Rows items={items} {...rest} />}</Loaded>
      <More query={query} />
    </>
  );
}

export function More({ query }: { query: AskedList<unknown> }) {
  if (!query.hasNextPage) return null;
  return (
    <button
      className="more"
      disabled={query.isFetchingNextPage}
      onClick={() => query.fetchNextPage()}
    >
      {common.more}
    </button>
  );
}
