import {
  hashKey,
  QueryClient,
  useInfiniteQuery,
  useQuery,
  type QueryKey,
} from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { listen } from "./feed";
import type { CaseAddress, EventKind, FeedNotice } from "./generated";
import { paced } from "./paced";
import { isUnavailable, request, type Operation } from "./request";
import type { Connection } from "./shapes";

const RETRY_MS = 2000;
/** How long Back can still find all the pages that a list had. */
const PAGES_KEPT_MS = 30 * 60_000;

export const queries = new QueryClient({
  defaultOptions: {
    queries: {
      gcTime: 60_000,
      networkMode: "always",
      refetchOnWindowFocus: false,
      retry: (count, error) => count < 2 && isUnavailable(error),
      // A view catches up after an outage even if no event concerns it.
      refetchInterval: ({ state }) => isUnavailable(state.error) && RETRY_MS,
    },
    mutations: { networkMode: "always" },
  },
});

/** Whether an event may have changed a view. */
export type Follows = (notice: FeedNotice) => boolean;

/** How several kinds begin: `TASK_`. */
type Family<Kind = EventKind> = Kind extends `${infer Noun}_${string}` ? `${Noun}_` : never;

export function kinds(...words: readonly (EventKind | Family)[]): Follows {
  return ({ kind }) => words.some((word) => kind.startsWith(word));
}

export function eventsOf({ type, key }: CaseAddress): Follows {
  return ({ caseType, caseKey }) =>
    caseType === type && key.every((part, index) => caseKey?.[index] === part);
}

export function useFollowing(queryKey: QueryKey, follows: Follows): void {
  const concerns = useEffectEvent(follows);
  const name = hashKey(queryKey);
  useEffect(() => {
    const filter = { predicate: ({ queryHash }: { queryHash: string }) => queryHash === name };
    const refetch = () => queries.refetchQueries(filter, { cancelRefetch: false });
    const { ask, stop } = paced(async () => {
      // An answer that is on its way may be from before the event.
      if (queries.isFetching(filter)) await refetch();
      await refetch();
    });
    const leave = listen((notice) => (notice === null || concerns(notice)) && ask());
    return () => {
      leave();
      stop();
    };
  }, [name]);
}

/** A query that is asked again whenever an event that it follows has happened. */
export function useLive<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  follows: Follows,
) {
  const queryKey = [operation, variables];
  useFollowing(queryKey, follows);
  return useQuery({ queryKey, queryFn: () => request(operation, variables) });
}

/** It takes `$after`, and calls its connection `list`, at the top or within `parent`. */
type ListOperation<Item, Variables> = Operation<
  { list: Connection<Item> } | { parent: { list?: Connection<Item> } | null },
  Variables
>;

const NOTHING = { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } };

export function usePaged<Item, Variables>(
  operation: ListOperation<Item, Variables>,
  variables: NoInfer<Variables>,
  follows: Follows,
) {
  const queryKey = [operation, variables];
  useFollowing(queryKey, follows);
  return useInfiniteQuery({
    queryKey,
    gcTime: PAGES_KEPT_MS,
    initialPageParam: null as string | null,
    async queryFn({ pageParam: after }): Promise<Connection<Item>> {
      const data = await request(operation, { ...variables, after });
      return "list" in data ? data.list : (data.parent?.list ?? NOTHING);
    },
    getNextPageParam: ({ pageInfo }) => (pageInfo.hasNextPage ? pageInfo.endCursor : null),
    select: ({ pages }) => pages.flatMap(({ nodes }) => nodes),
  });
}

/** After the viewer's own change, which they should not have to wait to see. */
export function refreshAll(): Promise<void> {
  return queries.invalidateQueries();
}
