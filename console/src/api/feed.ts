import { createClient, type Client } from "graphql-ws";
import { createStore } from "../store";
import { authorization } from "./credential";
import {
  FEED_END,
  NOTICES,
  type FeedEndAnswer,
  type FeedNotice,
  type NoticesAnswer,
} from "./generated";
import { isRejected } from "./request";

/** Null says that anything may have changed. */
type Listener = (notice: FeedNotice | null) => void;

export const connection = createStore<{ state: "connecting" | "live" | "lost"; since: number }>({
  state: "connecting",
  since: Date.now(),
});

const PING_MS = 5000;
const LONGEST_RETRY_MS = 5000;
const FORBIDDEN_CLOSE = 4403;

const listeners = new Set<Listener>();

export function listen(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/**
 * Follows the feed while the page is open, from a cursor that was read before any view was asked
 * for. An event only says what to ask for again, and none is kept. So after a break it takes a new
 * cursor and has everything asked again, which misses nothing and replays nothing.
 */
export async function followFeed(start: string): Promise<void> {
  for (let failures = 0, isFirst = true; !isRejected.get(); failures++, isFirst = false) {
    const used = await authorization().catch(() => null);
    if (used === null) {
      await pause(failures);
      continue;
    }
    const client = connect(used);
    try {
      const { value } = await client.iterate({ query: FEED_END }).next();
      const { cursor } = (value as { data: FeedEndAnswer }).data;
      const variables = { after: isFirst ? start : cursor };
      failures = 0;
      connection.set({ state: "live", since: Date.now() });
      if (!isFirst) for (const listener of listeners) listener(null);
      for await (const { data } of client.iterate<NoticesAnswer>({ query: NOTICES, variables })) {
        // A case that comes to or goes from a partner may change any list or count of theirs.
        const notice = data && !data.events.handover ? data.events : null;
        for (const listener of listeners) listener(notice);
      }
    } catch (error) {
      // Whatever else ended the stream, the remedy is to begin again.
      const [first] = Array.isArray(error) ? (error as { extensions?: { code?: string } }[]) : [];
      if (first?.extensions?.code === "UNAUTHENTICATED") await rejectUnlessRenewed(used);
    }
    client.terminate();
    // A stream that ended with its token is no outage, and the next one opens at once.
    if (failures > 0 || (await authorization().catch(() => used)) === used) await pause(failures);
  }
}

async function pause(failures: number): Promise<void> {
  if (connection.get().state !== "lost") connection.set({ state: "lost", since: Date.now() });
  const delay = Math.min(LONGEST_RETRY_MS, 250 * 2 ** failures) * (0.5 + Math.random() / 2);
  await new Promise((resolve) => setTimeout(resolve, delay));
}

/** A stream ends with the token that opened it, but the session may have a newer one. */
async function rejectUnlessRenewed(used: string): Promise<void> {
  if ((await authorization().catch(() => null)) === used) isRejected.set(true);
}

function connect(used: string): Client {
  let silence: number | undefined;
  const client = createClient({
    url: new URL("graphql", location.href).href.replace(/^http/, "ws"),
    connectionParams: { authorization: used },
    retryAttempts: 0,
    lazyCloseTimeout: 1000,
    connectionAckWaitTimeout: 2 * PING_MS,
    keepAlive: PING_MS,
    on: {
      // A cut cable closes no socket.
      ping(received) {
        if (!received) silence = window.setTimeout(() => client.terminate(), PING_MS);
      },
      pong: (received) => received && clearTimeout(silence),
      closed(event) {
        clearTimeout(silence);
        if ((event as CloseEvent).code === FORBIDDEN_CLOSE) void rejectUnlessRenewed(used);
      },
    },
  });
  return client;
}
