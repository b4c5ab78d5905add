import { fileType } from "../../connectors/file-type.js";
import { NoPhoto } from "../../connectors/no-photo.js";
import { messageOf, NotSent } from "../../connectors/not-sent.js";
import type { IncomingPost, NamedFile, Photo } from "../../connectors/receiver.js";
import { loadBinding } from "../../connectors/registry.js";
import { mediaTypeOf } from "../../executors/media-type.js";
import { requireEvidenceSize } from "../../store/evidence-chunks.js";
import { EvidenceStore } from "../../store/evidence.js";
import type { Download, PhotoResult } from "../../store/inbox/downloads.js";
import { type Binding, readBinding } from "../../store/outbox/bindings.js";
import { limitName } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { cleanText } from "../../values/text.js";
import type { InboxServices } from "./services.js";

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 30_000;
/** A file may reach the provider's servers a moment after its webhook has left them. */
const TRIES_WHEN_REFUSED = 4;

interface Failure {
  readonly why: string;
  readonly cause: unknown;
}

/** One try at each of a post's photos and files that is still to be fetched. */
export async function fetchPhotos(
  services: InboxServices,
  download: Download<IncomingPost>,
  stopping: AbortSignal,
): Promise<{ results: PhotoResult[]; retryInMs: number }> {
  const { tenant, channel, bindingVersion, item, tries, triedMs } = download;
  const binding = (await readBinding(services.database.pool, tenant, channel, bindingVersion))!;
  const seconds = services.limits.photoSeconds;
  const deadline = performance.now() + seconds * 1000 - triedMs;
  const results: PhotoResult[] = [];
  let retryInMs = Math.min(FIRST_DELAY_MS * 2 ** (tries - 1), LONGEST_DELAY_MS);
  for (const [index, photo] of [...item.photos, ...(item.files ?? [])].entries()) {
    const result =
      download.results[index] ?? (await fetchPhoto(services, tenant, binding, photo, stopping));
    if (!("why" in result)) {
      results.push(result);
    } else if (isFinal(result.cause, tries)) {
      results.push({ lost: result.why });
    } else if (performance.now() >= deadline && !stopping.aborted) {
      results.push({ lost: `${result.why}, for ${seconds} s (${limitName("photoSeconds")})` });
    } else {
      results.push(null);
      retryInMs = Math.max(retryInMs, askedToWait(result.cause));
    }
  }
  return { results, retryInMs: Math.max(0, Math.min(retryInMs, deadline - performance.now())) };
}

function isFinal(cause: unknown, tries: number): boolean {
  if (cause instanceof NoPhoto) return !cause.isPassing && tries >= TRIES_WHEN_REFUSED;
  if (cause instanceof NotSent) return cause.retry === "never";
  return cause instanceof Refusal && cause.code === "LIMIT_EXCEEDED";
}

function askedToWait(cause: unknown): number {
  return cause instanceof NoPhoto || cause instanceof NotSent ? (cause.retryAfterMs ?? 0) : 0;
}

async function fetchPhoto(
  { engine, database, limits, links }: InboxServices,
  tenant: string,
  binding: Binding,
  photo: Photo | NamedFile,
  stopping: AbortSignal,
): Promise<{ evidence: string } | Failure> {
  let redact = (text: string) => text;
  // Ending the signal is also what lets go of a body that was not read to its end.
  const attempt = new AbortController();
  const stop = () => attempt.abort();
  stopping.addEventListener("abort", stop);
  let timer: NodeJS.Timeout | undefined;
  try {
    stopping.throwIfAborted();
    const { connector, settings, timeoutSeconds } = await loadBinding(
      engine.config,
      tenant,
      binding,
    );
    const timeOut = () => attempt.abort(new Error(`it did not arrive within ${timeoutSeconds} s`));
    timer = setTimeout(timeOut, timeoutSeconds * 1000);
    const open = (await links()).open(tenant, settings, attempt.signal);
    redact = open.redact;
    const answer = await (connector.receiver?.download?.(photo, open.link) ??
      open.link.stream({ url: photo.source }));
    if (answer.status !== 200) throw NoPhoto.from(answer);
    requireEvidenceSize(Number(answer.headers["content-length"] ?? 0), limits);
    const mediaType = typeOf(photo, answer.headers["content-type"]);
    const from = { mediaType, origin: `channel ${binding.channel}` };
    const { id } = await new EvidenceStore(database.pool, limits).store(tenant, answer.body, from);
    return { evidence: id };
  } catch (cause) {
    return { why: cleanText(redact(messageOf(cause)), 300), cause };
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener("abort", stop);
    stop();
  }
}

/** A link that has expired often leads to a page that says so, with HTTP 200. */
function typeOf(
  photo: Photo | NamedFile,
  served: string | string[] = "application/octet-stream",
): string {
  const isFile = "name" in photo;
  const declared = photo.mediaType ?? String(served);
  const mediaType = mediaTypeOf(isFile ? fileType(photo.name, declared) : declared);
  const [page] = /^(text\/html|application\/json)/.exec(mediaType) ?? [];
  if (!page || (isFile && page === fileType(photo.name, photo.mediaType))) return mediaType;
  throw new NoPhoto(
    `the answer is ${mediaType}, and not ${isFile ? "the file" : "a photo"}`,
    false,
  );
}
