import { liveProcessNames, migrationList } from "../../store/reads/migration.js";
import { countList, readList } from "../../store/reads/lists.js";
import type { Seen } from "../../store/reads/tables.js";
import type { RowKey } from "../../store/global-id.js";
import { NoteCounts, type CountedNote } from "./note-counts.js";
import { planMigrations, type MigrationServices, type PlanRequest } from "./plan.js";

export interface Survey {
  readonly process: string;
  /** Its live instances on other releases. */
  readonly live: number;
  /** How many of those were planned, oldest first. */
  readonly examined: number;
  readonly ready: number;
  readonly blockers: readonly CountedNote[];
}

/** Keeps a survey within the time of one request. */
const MOST_EXAMINED = 50_000;
const PAGE = 1000;

/** For each process with live instances: how many could move to the target, and why the rest could not. */
export async function surveyMigrations(
  services: MigrationServices,
  request: PlanRequest,
): Promise<Survey[]> {
  const surveys = [];
  for (const process of await liveProcessNames(services.database.pool, request.tenant)) {
    surveys.push(await surveyOne(services, request, process));
  }
  return surveys.filter(({ live }) => live > 0);
}

async function surveyOne(
  services: MigrationServices,
  request: PlanRequest,
  process: string,
): Promise<Survey> {
  const { pool } = services.database;
  const viewer = { tenant: request.tenant, readsAll: true, memberships: [] };
  const list = migrationList(process, request.target.number);
  const blockers = new NoteCounts();
  let [examined, ready, hasMore] = [0, 0, true];
  let after: RowKey | null = null;
  while (hasMore && examined < MOST_EXAMINED) {
    const instances: Seen<"processes">[] = await readList(pool, viewer, list, {
      after,
      limit: PAGE,
    });
    for (const plan of await planMigrations(services, request, instances)) {
      if (plan.state === "CONFLICT") continue;
      examined++;
      if (plan.state === "READY") ready++;
      blockers.add(plan.blockers);
    }
    hasMore = instances.length === PAGE;
    after = instances.at(-1) ?? null;
  }
  const live = hasMore ? await countList(pool, viewer, list) : examined;
  return { process, live, examined, ready, blockers: blockers.commonestFirst() };
}
