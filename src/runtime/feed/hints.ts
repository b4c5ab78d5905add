import { once } from "node:events";
import pg from "pg";
import { CONNECTION_DEFAULTS } from "../../store/data-source.js";
import { FEED_CHANNEL, type Head } from "../../store/feed/sequence.js";
import { backOff } from "../retry.js";

export interface HintWatcher {
  /** Whatever was announced before now has been missed. */
  listening(): void;
  heard(head: Head): void;
}

/** Passes on the heads that other processes announce, through any outage, until `signal` aborts. */
export async function listenForHeads(
  url: string,
  watcher: HintWatcher,
  signal: AbortSignal,
  onFailure: (error: unknown) => void,
): Promise<void> {
  for (let failures = 0; !signal.aborted; await backOff(failures++, signal)) {
    const client = new pg.Client({ ...CONNECTION_DEFAULTS, connectionString: url });
    // A connection that breaks may report more than once; the first report is awaited below.
    client.on("error", () => {});
    client.on("notification", ({ payload = "" }) => {
      const [, epoch, position] = /^(\w+) (\d+)$/.exec(payload) ?? [];
      if (epoch) watcher.heard({ epoch, position: Number(position) });
    });
    try {
      await client.connect();
      await client.query(`listen ${FEED_CHANNEL}`);
      failures = 0;
      watcher.listening();
      await once(client, "end", { signal });
    } catch (error) {
      if (failures === 0 && !signal.aborted) onFailure(error);
    } finally {
      await client.end();
    }
  }
}
