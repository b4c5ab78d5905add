import { once } from "node:events";
import type { Id } from "../../kernel/rows.js";
import { Connection } from "../../store/connection.js";
import { ERASURE_HINT, FEED_CHANNEL, type FeedHead } from "../../store/feed/sequence.js";
import type { Primary } from "../../store/primary.js";
import type { Loop } from "../loops.js";
import { backOff } from "../retry.js";
import { singleFlight } from "../single-flight.js";

export interface HintWatcher {
  /** Whatever was announced before now has been missed. */
  listening(): void;
  heard(head: FeedHead): void;
  /** With no id, any case may have been erased, since LISTEN has been cut off. */
  erased(caseId?: Id): void;
}

/** Passes on the heads that other processes announce, through any outage, until `signal` aborts. */
export async function listenForHeads(
  primary: Primary,
  watcher: HintWatcher,
  signal: AbortSignal,
  loop: Loop,
): Promise<void> {
  let isFirst = true;
  for (let failures = 0; !signal.aborted; await backOff(failures++, signal)) {
    const client = new Connection({ primary, sharesSession: true });
    const confirm = singleFlight(() => client.confirm());
    client.on("notification", ({ payload = "" }) => {
      const [, epoch, position] = /^(\w+) (\d+)$/.exec(payload) ?? [];
      if (epoch) {
        // If it cannot be confirmed, the poll finds the true head.
        const heard = () => watcher.heard({ epoch, position: Number(position) });
        confirm().then(heard, () => {});
      }
      if (payload.startsWith(ERASURE_HINT))
        watcher.erased(Number(payload.slice(ERASURE_HINT.length)));
    });
    try {
      await (client.connect() as Promise<unknown>);
      await (client.query(`listen ${FEED_CHANNEL}`) as Promise<unknown>);
      failures = 0;
      loop.succeeded();
      watcher.listening();
      if (!isFirst) watcher.erased();
      await once(client, "end", { signal });
    } catch (error) {
      if (!signal.aborted) loop.failed(error);
    } finally {
      isFirst = false;
      client.leave();
    }
  }
}
