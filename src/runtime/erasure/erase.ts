import { conflict } from "../../kernel/erasure/check-erased.js";
import { type Eraser, eraserOf } from "../../kernel/erasure/eraser.js";
import type { CaseAddress, Id } from "../../kernel/rows.js";
import type { Database } from "../../store/database.js";
import {
  announceErasure,
  type ErasureRecord,
  lockAndRead,
  type LockedCase,
  readOpenTables,
  writeErasedCase,
  writeErasureEvent,
} from "../../store/erasure/locked-case.js";
import {
  deleteFiles,
  eraseUploaders,
  findUnmentioned,
  readFilesOf,
} from "../../store/erasure/files.js";
import { sequenceCommits } from "../../store/feed/sequence.js";
import { refreshSearchData } from "../../store/finding/write-search-data.js";
import { lockPruning } from "../../store/locks.js";
import { inTransaction, LIFT_TIMEOUTS } from "../../store/transaction.js";
import { deleteLockedCases } from "../../store/upkeep/delete-cases.js";
import { Refusal } from "../../values/refusal.js";
import type { Clock } from "../clock.js";
import type { Feed } from "../feed/feed.js";
import type { ReleaseCache } from "../release-cache.js";
import { erasePosts } from "./erase-posts.js";
import { eraseValueCases, reindex } from "./erase-values.js";
import { eraseRows, type Erasing } from "./erase-rows.js";

export interface ErasureServices {
  readonly database: Database;
  readonly releases: ReleaseCache;
  readonly clock: Clock;
  readonly feed: Pick<Feed, "committed">;
}

export interface ErasureRequest {
  readonly address: CaseAddress;
  readonly texts: readonly string[];
  readonly evidence: readonly string[];
  readonly whole: boolean;
  readonly actor: string;
  readonly reason: string;
}

export interface Erasure {
  readonly recordsChanged: number;
  readonly filesDeleted: number;
}

/** One transaction under the locks of the case and its threads, so it erases all or nothing. */
export async function erase(
  services: ErasureServices,
  tenant: string,
  request: ErasureRequest,
): Promise<Erasure> {
  const { database, releases, clock, feed } = services;
  const { address, texts, evidence, whole } = request;
  if (!whole && texts.length + evidence.length === 0) {
    throw new Refusal("BAD_USER_INPUT", "Give `texts` or `evidence` to erase, or say `whole`");
  }
  const eraser = eraserOf(texts);
  if (!whole && address.key.some((part) => eraser(part) !== part)) {
    throw conflict("change the case's key", "Only `whole` erases a key, together with its case");
  }
  const { commitIds, ...erasure } = await inTransaction(database.pool, async (client) => {
    await client.query(LIFT_TIMEOUTS);
    const locked = await lockAndRead(client, tenant, address);
    if (!locked) throw new Refusal("NOT_FOUND", "There is no such case");
    const erasing = { client, releases, now: clock.now(), files: new Set<string>() };
    if (whole) await requireNothingOpen(erasing, locked);

    const threads = await erasePosts(erasing, locked, eraser, whole);
    const values = await eraseValueCases(erasing, locked, eraser, whole);
    const own = whole ? [] : [await eraseOwnRows(erasing, locked, eraser, threads.unnamed)];
    const erased = [...own, ...threads.erased, ...values.erased];
    const files = await eraseFiles(erasing, locked, request, eraser);

    const record = recordOf(erasing, request, eraser, files.deleted);
    const commitIds = whole ? [await writeErasureEvent(client, tenant, record)] : [];
    for (const { row } of erased)
      commitIds.push(await writeErasedCase(client, tenant, row, record));
    const toDelete = whole ? [locked, ...values.toDelete] : values.toDelete;
    // A prune takes its lock before that of the search data.
    if (toDelete.length > 0) await lockPruning(client);
    const { type, id } = locked.row;
    if (!whole)
      await refreshSearchData(client, { tenant, type, id }, (it) => releases.get(tenant, it));
    const deleted = await deleteCases(database, erasing, tenant, toDelete);
    const recordsChanged = erased.reduce((sum, it) => sum + it.changed, files.changed + deleted);
    return { recordsChanged, filesDeleted: files.deleted, commitIds };
  });
  for (const id of commitIds) feed.committed(id, ["CASE_ERASED"]);
  return erasure;
}

async function eraseOwnRows(erasing: Erasing, locked: LockedCase, eraser: Eraser, threads: Id[]) {
  const { row, changed } = await eraseRows(erasing, locked, eraser);
  await reindex(erasing, locked, row);
  if (threads.length === 0) return { row, changed };
  const erasedThreads = [...new Set([...(row.ledger.erasedThreads ?? []), ...threads])];
  return { row: { ...row, ledger: { ...row.ledger, erasedThreads } }, changed };
}

async function eraseFiles(
  { client, files }: Erasing,
  { tenant, row }: LockedCase,
  { evidence, whole }: ErasureRequest,
  eraser: Eraser,
) {
  if (whole) for (const id of await readFilesOf(client, tenant, row.id)) files.add(id);
  requireMentioned(evidence, files);
  const own = whole ? await findUnmentioned(client, tenant, [...files], row.id) : [];
  const deleted = await deleteFiles(client, tenant, [...own, ...evidence]);
  return { deleted, changed: await eraseUploaders(client, tenant, [...files], eraser) };
}

/** It comes last, since it holds up the feed's sequencer. Gives the number of events deleted. */
async function deleteCases(
  database: Database,
  { client }: Erasing,
  tenant: string,
  cases: readonly LockedCase[],
): Promise<number> {
  if (cases.length === 0) return 0;
  await sequenceCommits(database);
  for (const { row } of cases) await announceErasure(client, row.id);
  const stamped = cases.map(({ row, stamp }) => ({ id: row.id, stamp }));
  return (await deleteLockedCases(client, tenant, stamped)).events;
}

const OPEN = {
  processes: "a live process instance. Cancel it first",
  deliveries: "a delivery that is not settled. Wait for it, or settle it with `reconcileDelivery`",
  alerts: "an open alert. Resolve it first",
  frames: "a message that is on its way. Try again in a moment",
};

async function requireNothingOpen({ client }: Erasing, locked: LockedCase): Promise<void> {
  const [open] = await readOpenTables(client, locked);
  if (open) throw new Refusal("CONFLICT", `Nothing was erased, since the case has ${OPEN[open]}`);
}

function requireMentioned(evidence: readonly string[], mentioned: ReadonlySet<string>): void {
  const index = evidence.findIndex((id) => !mentioned.has(id));
  if (index < 0) return;
  const message = `evidence[${index}]: nothing was erased, since the case does not cite this file`;
  throw new Refusal("NOT_FOUND", message, ["evidence", index]);
}

/** The reason may well name the person, or the case that is gone. */
function recordOf(
  { now }: Erasing,
  { address, texts, whole, actor, reason }: ErasureRequest,
  eraser: Eraser,
  files: number,
): ErasureRecord {
  const data = { type: address.type, whole, texts: texts.length, files, reason: eraser(reason) };
  return { at: Math.floor(now), actor: eraser(actor), data };
}
