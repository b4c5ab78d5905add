import { randomUUID } from "node:crypto";
import type { Program } from "../../ir/definition.js";
import type { Release } from "../../ir/release.js";
import { deploySchedule } from "../../kernel/deploy-schedule.js";
import { scheduleAddresses } from "../../kernel/messages/address.js";
import type { Time } from "../../kernel/rows.js";
import { link } from "../../rules/link.js";
import { type Commit, CommitBatch } from "../../store/cases/commit-batch.js";
import type { Database, Queryable } from "../../store/database.js";
import { loadTicker } from "../../store/deploy/load-ticker.js";
import { readSchedulesInForce } from "../../store/deploy/schedules-in-force.js";
import { lockCase, lockDeploys } from "../../store/locks.js";
import type { Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";

interface ReleaseChange {
  readonly tenant: string;
  readonly previous: Release | null;
  readonly next: Release;
  readonly now: Time;
}

/** A tick locks its case before its tenant, so a deploy must do so too. */
export async function lockSchedules(
  client: Queryable,
  tenant: string,
  next: Program,
): Promise<void> {
  await lockDeploys(client, tenant);
  const inForce = await readSchedulesInForce(client, tenant);
  for (const address of [...inForce, ...scheduleAddresses(next)]) {
    await lockCase(client, tenant, address);
  }
}

/**
 * Writes the case of each schedule in the deploy's own transaction, changed or not. A process that
 * has yet to hear of the deploy then loses its commit, so no later tick runs the old release.
 */
export async function deploySchedules(
  { database, limits }: { readonly database: Database; readonly limits: Limits },
  client: Queryable,
  { tenant, previous, next, now }: ReleaseChange,
): Promise<Commit | undefined> {
  const addresses = scheduleAddresses(previous?.program, next.program);
  if (addresses.length === 0) return undefined;
  const current = { ...next, linked: link(next.program, limits) };
  const releases = { current, get: () => current };
  const batch = new CommitBatch();
  let firstId = now * 1000;
  for (const address of addresses) {
    const snapshot = await loadTicker(client, tenant, address);
    const change = deploySchedule(releases, snapshot.state, { now, seed: randomUUID(), firstId });
    if (!change) continue;
    firstId = change.case.ledger.lastId + 1;
    // Only a worker that loads the whole case can tell when it must wake.
    const wake = { wakeAt: now, jobs: [] };
    batch.add({ tenant, snapshot, changes: [change], release: undefined, now, ...wake });
  }
  const commit = await batch.commit(database, client);
  if (commit.winners) throw new Refusal("UNAVAILABLE", "The deploy lost a race. Try it again.");
  return commit;
}
