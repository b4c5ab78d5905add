import {
  ApolloClient,
  ApolloLink,
  CombinedGraphQLErrors,
  HttpLink,
  InMemoryCache,
  type ErrorLike,
} from "@apollo/client";
import { SetContextLink } from "@apollo/client/link/context";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { createClient } from "graphql-ws";
import { defer, map, retry, tap, throwError, timer, type Observable } from "rxjs";
import {
  BookingChangedDocument,
  BookingsDocument,
  CursorDocument,
  MoveCutOffDocument,
  TimelineDocument,
  type BookingSummaryFragment as Booking,
  type CutOffMovedInput,
  type TimelineSubscription,
} from "./generated.js";

export interface PortalSettings {
  /** Of the server, with no path. */
  readonly url: string;
  /** An API key or a JWT. It is asked for each time, so an expired token can be renewed. */
  readonly token: () => string | Promise<string>;
}

const RETRY_MS = 500;

/** What a shipper's screens need of Waybill. */
export function openPortal({ url, token }: PortalSettings) {
  const uri = `${url}/graphql/typed`;
  const credentials = async () => ({ authorization: `Bearer ${await token()}` });
  const socket = createClient({
    url: uri.replace(/^http/, "ws"),
    connectionParams: credentials,
    // Its own retry would repeat a subscription with the cursor that it began with.
    retryAttempts: 0,
  });
  const client = new ApolloClient({
    cache: new InMemoryCache(),
    link: ApolloLink.split(
      ({ operationType }) => operationType === "subscription",
      new GraphQLWsLink(socket),
      new SetContextLink(async () => ({ headers: await credentials() })).concat(
        new HttpLink({ uri }),
      ),
    ),
  });

  return {
    /** Every booking, and the cursor after which `timeline` misses nothing that they lack. */
    async load(): Promise<{ bookings: Booking[]; cursor: string }> {
      const fetchPolicy = "network-only";
      const { cursor } = dataOf(await client.query({ query: CursorDocument, fetchPolicy }));
      const bookings: Booking[] = [];
      const variables: { after?: string | null } = {};
      for (;;) {
        const page = dataOf(
          await client.query({ query: BookingsDocument, variables, fetchPolicy }),
        );
        bookings.push(...page.bookings.nodes);
        if (!page.bookings.pageInfo.hasNextPage) return { bookings, cursor };
        variables.after = page.bookings.pageInfo.endCursor;
      }
    },

    /** With the same `id` it is safe to send again, after a timeout or a double click. */
    async moveCutOff(id: string, input: CutOffMovedInput) {
      const answer = await client.mutate({
        mutation: MoveCutOffDocument,
        variables: { id, input },
      });
      return dataOf(answer).publishCutOffMoved;
    },

    /** A booking as it is now, and after each change. It needs no cursor to start again. */
    watch(bookingNo: string): Observable<Booking> {
      return resuming(() =>
        client.subscribe({ query: BookingChangedDocument, variables: { bookingNo } }),
      ).pipe(map(({ bookingChanged }) => bookingChanged));
    },

    /** Each event once and in order, however often the connection drops. */
    timeline(after: string): Observable<TimelineSubscription["events"]> {
      return resuming(() =>
        client.subscribe({ query: TimelineDocument, variables: { after } }),
      ).pipe(
        map(({ events }) => events),
        tap(({ cursor }) => (after = cursor)),
      );
    },

    async close(): Promise<void> {
      client.stop();
      await socket.dispose();
    },
  };
}

interface Answer<Data> {
  readonly data?: Data;
  readonly error?: ErrorLike;
}

function dataOf<Data>({ data, error }: Answer<Data>): Data {
  if (error || !data) throw error;
  return data;
}

/** Subscribes again after a lost connection or an outage. Any other refusal ends the stream. */
function resuming<Data>(subscribe: () => Observable<Answer<Data>>): Observable<Data> {
  const isFinal = (error: unknown) =>
    CombinedGraphQLErrors.is(error) && error.errors[0]?.extensions?.code !== "UNAVAILABLE";
  return defer(subscribe).pipe(
    map(dataOf),
    retry({ delay: (error) => (isFinal(error) ? throwError(() => error) : timer(RETRY_MS)) }),
  );
}
