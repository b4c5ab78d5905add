import { ImapFlow } from "imapflow";
import { z } from "zod";
import { limitName } from "../../values/limits.js";
import { quote } from "../../values/text.js";
import type { Link } from "../connector.js";
import { messageOf, NotSent } from "../not-sent.js";
import type { Polled, PollStart } from "../poller.js";
import { readMail } from "./read-mail.js";
import type { Settings } from "./settings.js";
import { type Credentials, signIn, SignInRefused } from "./sign-in.js";
import { untrustedTls } from "./untrusted.js";

const MAILS_PER_POLL = 500;
const SILENCE_MS = 60_000;
const HEAD_BYTES = 64 * 1024;
const DAY_MS = 24 * 60 * 60 * 1000;
/** The server's clock is not the database's. */
const SKEW_MS = 60_000;

const Cursor = z.object({
  /** The server, user and folder, and the setting `since`. */
  place: z.string(),
  /** UIDVALIDITY: a server that changes it has numbered the mails anew. */
  validity: z.string(),
  nextUid: z.number(),
  /** A mail that the folder held at first counts only if it came after `since`. */
  firstNewUid: z.number(),
  since: z.number(),
  /** When the latest mail that was read came. */
  latest: z.number(),
});
type Cursor = z.output<typeof Cursor>;

interface ImapError extends Error {
  readonly responseText?: string;
  readonly serverResponseCode?: string;
  readonly authenticationFailed?: boolean;
  readonly tlsFailed?: boolean;
}

/** Reads by UID and changes nothing, so people may read the same folder. */
export async function* readMailbox(from: PollStart, link: Link<Settings>): AsyncIterable<Polled> {
  const client = await signIn(link, (credentials) => connect(link, credentials!));
  try {
    const known = Cursor.safeParse(from.cursor).data;
    let cursor = await openFolder(client, link.settings, known, from.boundAt);
    if (cursor !== known) yield { items: [], cursor };
    for (const { uid, size = 0, internalDate } of await listMails(client, cursor.nextUid)) {
      const receivedAt = new Date(internalDate ?? Date.now()).getTime();
      const latest = Math.max(cursor.latest, Math.min(receivedAt, Date.now()) || 0);
      cursor = { ...cursor, nextUid: uid + 1, latest };
      const isOld = uid < cursor.firstNewUid && receivedAt < cursor.since;
      const items = isOld ? [] : await fetchMail(client, uid, size, from.mostBytes, link.settings);
      yield { items, cursor, receivedAt };
    }
    await client.logout();
  } catch (error) {
    const { responseText } = error as ImapError;
    throw responseText ? new Error(responseText) : error;
  } finally {
    client.close();
  }
}

async function connect(link: Link<Settings>, auth: Credentials): Promise<ImapFlow> {
  const { imap, tls, ca } = link.settings;
  const { host, port, secure } = imap!;
  // These reach the plain socket too.
  const socket = { ca, lookup: link.lookup(host, port), autoSelectFamily: true };
  const client = new ImapFlow({
    ...imap,
    auth,
    doSTARTTLS: secure ? undefined : tls,
    tls: socket,
    logger: false,
    disableAutoIdle: true,
    disableCompression: true,
    connectionTimeout: SILENCE_MS,
    socketTimeout: SILENCE_MS,
  });
  // The command that is under way fails too.
  client.on("error", () => {});
  link.signal.addEventListener("abort", () => client.close());
  try {
    link.signal.throwIfAborted();
    await client.connect();
    return client;
  } catch (thrown) {
    client.close();
    const error = thrown as ImapError;
    if (error.authenticationFailed && error.serverResponseCode !== "UNAVAILABLE") {
      throw new SignInRefused(host, error.responseText ?? messageOf(error));
    }
    throw untrustedTls(host, error, error.tlsFailed ?? false) ?? error;
  }
}

/** Gives `known` itself, if it still holds. */
async function openFolder(
  client: ImapFlow,
  { imap, user, folder, since: firstDay }: Settings,
  known: Cursor | undefined,
  boundAt: number,
): Promise<Cursor> {
  const opened = await client.mailboxOpen(folder, { readOnly: true }).catch((error: ImapError) => {
    if (!error.responseText) throw error;
    throw new NotSent(`${quote(folder)} cannot be opened: ${error.responseText}`, "once mended");
  });
  const place = JSON.stringify([imap!.host, user, folder, firstDay]);
  const validity = String(opened.uidValidity);
  if (known?.place === place && known.validity === validity) return known;
  // What is read a second time is known by its id.
  const resumed = known?.place === place && Math.max(known.since, known.latest - DAY_MS);
  const since = resumed || (firstDay ? Date.parse(firstDay) : boundAt - SKEW_MS);
  // IMAP searches by whole days, in the server's zone.
  const recent = await search(client, { since: new Date(since - DAY_MS) });
  const firstNewUid = opened.uidNext;
  const nextUid = Math.min(recent[0] ?? Infinity, firstNewUid);
  return { place, validity, nextUid, firstNewUid, since, latest: since };
}

async function listMails(client: ImapFlow, nextUid: number) {
  // `N:*` always takes in the last mail, even if its UID is below N.
  const found = await search(client, { uid: `${nextUid}:*` });
  const uids = found.filter((uid) => uid >= nextUid).slice(0, MAILS_PER_POLL);
  if (uids.length === 0) return [];
  const range = `${uids[0]}:${uids.at(-1)}`;
  const mails = await client.fetchAll(range, { size: true, internalDate: true }, { uid: true });
  // A server also tells, unasked, of the flags that someone else changes.
  return mails.filter(({ size }) => size !== undefined).sort((a, b) => a.uid - b.uid);
}

async function search(client: ImapFlow, query: { since: Date } | { uid: string }) {
  const uids = await client.search(query, { uid: true });
  if (!Array.isArray(uids)) throw new Error("the folder could not be searched");
  return uids.sort((a, b) => a - b);
}

async function fetchMail(
  client: ImapFlow,
  uid: number,
  size: number,
  mostBytes: number,
  settings: Settings,
): Promise<Polled["items"]> {
  const isWhole = size <= mostBytes;
  const source = isWhole || { maxLength: HEAD_BYTES };
  const answers = await client.fetchAll(String(uid), { source }, { uid: true });
  const bytes = answers.find((it) => it.uid === uid && it.source)?.source;
  // If it has been deleted, the next poll does not list it.
  if (!bytes) throw new Error(`the server did not give the mail with UID ${uid}`);
  const limit = `${mostBytes} (${limitName("mailBytes")})`;
  const loss = `the mail has ${size} bytes, and the most is ${limit}. It is still in the mailbox`;
  return readMail(bytes, settings.from?.address, isWhole ? undefined : loss);
}
