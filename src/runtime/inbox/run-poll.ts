import { messageOf, NotSent } from "../../connectors/not-sent.js";
import type { Polled, PolledPost } from "../../connectors/poller.js";
import { loadBinding } from "../../connectors/registry.js";
import { mediaTypeOf } from "../../executors/media-type.js";
import { EVENTS_THREAD } from "../../kernel/messages/address.js";
import { sha256 } from "../../kernel/state/digest.js";
import { EvidenceStore } from "../../store/evidence.js";
import { advancePoll, type Poll, releasePoll } from "../../store/inbox/polls.js";
import { readBinding } from "../../store/outbox/bindings.js";
import { limitName } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { cleanText, quote } from "../../values/text.js";
import type { RecordItem, WholePostItem } from "./item.js";
import type { InboxServices } from "./services.js";

const RETRY_MS = { first: 1000, most: 300_000 };
const FAILURES_BEFORE_ALERT = 5;

/** Asks a channel's provider once, and stores what it gives. Says how soon to ask again. */
export async function runPoll(
  services: InboxServices,
  poll: Poll,
  stopping: AbortSignal,
  onEntries: () => void,
): Promise<number> {
  const { engine, database, limits, log } = services;
  const { tenant, channel, cursor, boundAt, restoredAt } = poll;
  const binding = (await readBinding(database.pool, tenant, channel))!;
  const store = async ({ items, cursor: next, receivedAt = Infinity }: Polled) => {
    // The database that was lost has probably had what came before the restore.
    const repeatRiskMs = restoredAt && receivedAt < restoredAt ? restoredAt - receivedAt : null;
    const entries = [];
    for (const given of items) {
      const item =
        given.kind === "record"
          ? { ...given, isPolled: true }
          : await storeFiles(services, poll, given);
      entries.push({ ...placeOf(item), item, bindingVersion: binding.version, repeatRiskMs });
    }
    return advancePoll(database.pool, poll, next, entries).finally(onEntries);
  };
  const release = async (delayMs: number, streak = { failures: 0, alerted: false }) => {
    await releasePoll(database.pool, { ...poll, ...streak }, delayMs);
    return delayMs;
  };

  const call = new AbortController();
  const stop = () => call.abort();
  stopping.addEventListener("abort", stop);
  let redact = (text: string) => text;
  try {
    stopping.throwIfAborted();
    const { connector, settings } = await loadBinding(engine.config, tenant, binding);
    const poller = connector.poller!;
    const open = (await services.links()).open(tenant, settings, call.signal);
    redact = open.redact;
    let delayMs = poller.everyMs(settings)!;
    const from = { cursor, boundAt, mostBytes: limits.mailBytes };
    for await (const polled of poller.poll(from, open.link)) {
      delayMs = 0;
      if (!(await store(polled))) break;
    }
    return await release(delayMs);
  } catch (error) {
    if (stopping.aborted) return await release(0, poll);
    const cause = cleanText(redact(messageOf(error)), 300);
    log.warn({ tenant, channel, why: cause }, "A mailbox could not be read");
    const failures = poll.failures + 1;
    const needsPerson = error instanceof NotSent && error.retry !== "later";
    const alerted = poll.alerted || needsPerson || failures >= FAILURES_BEFORE_ALERT;
    if (alerted && !poll.alerted) {
      const why = `Its mailbox cannot be read, and Waybill keeps trying: ${cause}`;
      const record = { kind: "record", id: poll.lease, content: "", why, alert: true } as const;
      await store({ items: [record], cursor: undefined });
    }
    const delayMs = Math.min(RETRY_MS.first * 2 ** poll.failures, RETRY_MS.most);
    return await release(delayMs, { failures, alerted });
  } finally {
    stopping.removeEventListener("abort", stop);
    stop();
  }
}

function placeOf(item: WholePostItem | RecordItem): { key: string; thread: string } {
  const [thread, identity] = item.kind === "record" ? [EVENTS_THREAD, item.why] : [item.thread, ""];
  return { thread, key: sha256(JSON.stringify([item.kind, thread, item.id, identity])) };
}

/** The same bytes keep their id, so to do this again after a crash stores nothing twice. */
async function storeFiles(
  { database, limits }: InboxServices,
  { tenant, channel }: Poll,
  post: PolledPost,
): Promise<WholePostItem> {
  const evidence = new EvidenceStore(database.pool, limits);
  const files: string[] = [];
  const fileNames: string[] = [];
  const lostFiles = [...post.lostFiles];
  if (post.files.length > limits.postPhotos) {
    lostFiles.push(`a post may have ${limits.postPhotos} files (${limitName("postPhotos")})`);
  }
  for (const { name, mediaType, bytes } of post.files.slice(0, limits.postPhotos)) {
    try {
      files.push(await evidence.add(tenant, bytes, mediaTypeOf(mediaType), `channel ${channel}`));
      fileNames.push(cleanText(name, 255));
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "UNAVAILABLE") throw error;
      lostFiles.push(`${quote(name)}: ${error.message}`);
    }
  }
  const texts = { subject: cleanText(post.subject), text: cleanText(post.text, Infinity) };
  return { ...post, ...texts, thread: cleanText(post.thread), files, fileNames, lostFiles };
}
