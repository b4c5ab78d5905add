import type { IncomingPost } from "../../connectors/receiver.js";
import { ROUTER_CASE } from "../../kernel/messages/address.js";
import * as store from "../../store/inbox/downloads.js";
import { removeEntry } from "../../store/inbox/entries.js";
import { cleanText, quote } from "../../values/text.js";
import { actorOf } from "./item.js";
import { LeasedWork } from "./leased-work.js";
import type { InboxServices } from "./services.js";

type Download = store.Download<IncomingPost>;

/** Posts whose photos are being fetched at once: by one worker, and in one thread. */
const SLOTS = 128;
const SLOTS_PER_THREAD = 4;

/** Leases the posts whose photos are due to be fetched, and gives each what became of them. */
export function downloads(services: InboxServices, leaseMs: number) {
  const { pool } = services.database;
  const longestWaitMs = leaseMs + services.limits.photoSeconds * 1000;
  const terms = { perThread: SLOTS_PER_THREAD, leaseMs, longestWaitMs };
  return new LeasedWork<Download>(services, leaseMs, {
    name: "the photo downloader",
    slots: SLOTS,
    lease: (most) => store.leaseDownloads(pool, { most, ...terms }),
    renew: (leases) => store.renewLeases(pool, leases, leaseMs),
    run: (download, stopping) => run(services, download, stopping).then(() => 0),
  });
}

async function run(services: InboxServices, download: Download, signal: AbortSignal) {
  const { database, engine } = services;
  const { fetchPhotos } = await import("./fetch-photos.js");
  const { results, retryInMs } = await fetchPhotos(services, download, signal);
  if (signal.aborted || results.includes(null)) {
    return store.releaseDownload(database.pool, download, results, signal.aborted ? 0 : retryInMs);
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
