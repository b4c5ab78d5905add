import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../../store/database.js";
import { TenantEntity } from "../../store/entities/tenant.js";
import { sequenceCommits } from "../../store/feed/sequence.js";
import { deleteCases } from "../../store/upkeep/delete-cases.js";
import { deleteEvidence } from "../../store/upkeep/delete-evidence.js";
import { deleteTableVersions } from "../../store/upkeep/delete-table-versions.js";
import { type FinishedCase, finishedCases } from "../../store/upkeep/finished-cases.js";
import { trimSchedules } from "../../store/upkeep/trim-schedules.js";
import { readNextWake } from "../../store/work/jobs.js";

export interface Pruned {
  cases: number;
  events: number;
  evidence: number;
  tableVersions: number;
}

/** Each version of a case stands for a few rows, so the two together bound a transaction. */
const BATCH = { cases: 100, versions: 2000 };

/** However short the age, subscribers that keep up get this long to hear of a case's end. */
const GRACE_MS = 1000;

/**
 * Deletes the cases that ended so long ago and the schedules' older ticks, and then the files and
 * table versions that nothing needs.
 */
export async function prune(database: Database, olderThanMs: number): Promise<Pruned> {
  const { pool } = database;
  const { now } = await readNextWake(database);
  const times = { now, before: Math.max(0, now - olderThanMs) };
  await sleep(Math.max(0, GRACE_MS - olderThanMs));
  const pruned = { cases: 0, events: 0, evidence: 0, tableVersions: 0 };
  for (const { tenant } of await database.dataSource.manager.find(TenantEntity)) {
    for await (const found of finishedCases(pool, tenant, times)) {
      if (found.length > 0) await sequenceCommits(database);
      for (const batch of batchesOf(found)) {
        const { cases, events } = await deleteCases(pool, tenant, batch);
        pruned.cases += cases;
        pruned.events += events;
      }
    }
    pruned.events += await trimSchedules(pool, tenant, times.before);
    pruned.evidence += await deleteEvidence(pool, tenant, times);
    pruned.tableVersions += await deleteTableVersions(pool, tenant, times.before);
  }
  return pruned;
}

function* batchesOf(cases: readonly FinishedCase[]): Generator<FinishedCase[]> {
  let batch: FinishedCase[] = [];
  let versions = 0;
  for (const found of cases) {
    versions += found.version;
    if (batch.push(found) < BATCH.cases && versions < BATCH.versions) continue;
    yield batch;
    [batch, versions] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
