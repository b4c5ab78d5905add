import { setMaxListeners } from "node:events";
import type { IncomingPost } from "../../connectors/receiver.js";
import { ROUTER_CASE } from "../../kernel/messages/address.js";
import * as store from "../../store/inbox/downloads.js";
import { removeEntry } from "../../store/inbox/entries.js";
import { cleanText, quote } from "../../values/text.js";
import { Routine } from "../routine.js";
import { actorOf } from "./item.js";
import type { InboxServices } from "./services.js";

type Download = store.Download<IncomingPost>;

const POLL_MS = 1000;
/** Posts whose photos are being fetched at once: by one worker, and in one thread. */
const SLOTS = 128;
const SLOTS_PER_THREAD = 4;

/** Leases the posts whose photos are due to be fetched, and gives each what became of them. */
export class Downloads {
  private readonly routine: Routine;
  private readonly running = new Map<Download, Promise<void>>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly services: InboxServices,
    private readonly leaseMs: number,
  ) {
    const everyMs = Math.min(POLL_MS, leaseMs / 3);
    const loop = services.loops.add("the photo downloader");
    this.routine = new Routine(loop, everyMs, () => this.round());
    setMaxListeners(0, this.stopping.signal);
  }

  wake(): void {
    this.routine.within(0);
  }

  /** A download is harmless to repeat, so it is left to another worker rather than waited for. */
  async stop(): Promise<void> {
    await this.routine.stop();
    this.stopping.abort();
    await Promise.all(this.running.values());
  }

  private async round(): Promise<void> {
    const { running, leaseMs } = this;
    const { pool } = this.services.database;
    if (running.size > 0) await store.renewLeases(pool, [...running.keys()], leaseMs);
    if (this.services.restore.isRestored) return;
    const longestWaitMs = leaseMs + this.services.limits.photoSeconds * 1000;
    const request = {
      most: SLOTS - running.size,
      perThread: SLOTS_PER_THREAD,
      leaseMs,
      longestWaitMs,
    };
    for (const download of await store.leaseDownloads<IncomingPost>(pool, request)) {
      const ended = this.run(download)
        .catch(this.services.report)
        .finally(() => {
          running.delete(download);
          this.wake();
        });
      running.set(download, ended);
    }
  }

  private async run(download: Download): Promise<void> {
    const { database, engine } = this.services;
    const { fetchPhotos } = await import("./fetch-photos.js");
    const { signal } = this.stopping;
    const { results, retryInMs } = await fetchPhotos(this.services, download, signal);
    if (signal.aborted || results.includes(null)) {
      return store.releaseDownload(
        database.pool,
        download,
        results,
        signal.aborted ? 0 : retryInMs,
      );
    }
    const { tenant, channel, thread, postId } = download;
    await engine.execute(
      tenant,
      { type: ROUTER_CASE, key: [channel, thread] },
      {
        kind: "fetched",
        actor: actorOf(channel),
        repeatRiskMs: download.repeatRiskMs ?? undefined,
        postId,
        ...fetchedOf(download.item, results),
      },
    );
    await removeEntry(database.pool, download.position);
  }
}

/** The results are those of the photos, and then those of the files. */
function fetchedOf({ photos, files = [] }: IncomingPost, results: readonly store.PhotoResult[]) {
  const ofPhotos = results.slice(0, photos.length);
  const ofFiles = files.map(({ name }, index) => ({ name, ...results[photos.length + index]! }));
  const stored = ofFiles.filter((it) => "evidence" in it);
  return {
    photos: ofPhotos.flatMap((it) => (it && "evidence" in it ? it.evidence : [])),
    losses: ofPhotos.flatMap((it) => (it && "lost" in it ? it.lost : [])),
    files: stored.map(({ evidence }) => evidence),
    fileNames: stored.map(({ name }) => cleanText(name, 255)),
    lostFiles: ofFiles.flatMap((it) => ("lost" in it ? `${quote(it.name)}: ${it.lost}` : [])),
  };
}
