import { once } from "node:events";
import type pg from "pg";
import { Connection } from "../../store/connection.js";
import { FEED_CHANNEL, type FeedHead } from "../../store/feed/sequence.js";
import type { Loop } from "../loops.js";
import { backOff } from "../retry.js";

export interface HintWatcher {
  /** Whatever was announced before now has been missed. */
  listening(): void;
  heard(head: FeedHead): void;
}

/** Passes on the heads that other processes announce, through any outage, until `signal` aborts. */
export async function listenForHeads(
  url: string,
  watcher: HintWatcher,
  signal: AbortSignal,
  loop: Loop,
): Promise<void> {
  for (let failures = 0; !signal.aborted; await backOff(failures++, signal)) {
    const client: pg.Client = new Connection({ connectionString: url, sharesSession: true });
    client.on("notification", ({ payload = "" }) => {
      const [, epoch, position] = /^(\w+) (\d+)$/.exec(payload) ?? [];
      if (epoch) watcher.heard({ epoch, position: Number(position) });
    });
    try {
      await client.connect();
      await client.query(`listen ${FEED_CHANNEL}`);
      failures = 0;
      loop.succeeded();
      watcher.listening();
      await once(client, "end", { signal });
    } catch (error) {
      if (!signal.aborted) loop.failed(error);
    } finally {
      await client.end();
    }
  }
}
