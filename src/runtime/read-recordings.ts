import { recordCase, releasesIn } from "../authoring/replay/record-case.js";
import {
  RECORDING_FORMAT,
  type RecordingIndex,
  type RecordingPage,
} from "../authoring/replay/recording.js";
import type { LinkedRelease } from "../kernel/outcome.js";
import type { Id } from "../kernel/rows.js";
import type { Database } from "../store/database.js";
import {
  countHistories,
  type HistoryFilter,
  readHistories,
  readTableLoads,
  type StoredHistory,
} from "../store/replay/read-histories.js";
import { limitName, type Limits } from "../values/limits.js";
import type { Engine } from "./engine.js";

interface Services {
  readonly database: Database;
  readonly engine: Pick<Engine, "releases" | "now">;
  readonly limits: Limits;
}

export async function readRecordingIndex(
  { database: { pool }, engine, limits }: Services,
  filter: HistoryFilter,
): Promise<RecordingIndex> {
  return {
    format: RECORDING_FORMAT,
    cases: await countHistories(pool, filter),
    release: (await engine.releases.refresh(filter.tenant))?.number ?? null,
    limits,
    loads: await readTableLoads(pool, filter.tenant),
  };
}

export async function readRecordings(
  services: Services,
  filter: HistoryFilter,
  after: Id,
): Promise<RecordingPage> {
  const { database, engine, limits } = services;
  const until = engine.now();
  const histories = await readHistories(database.pool, filter, after, limits.answerBytes / 2);
  const cases = [];
  for (const history of histories)
    cases.push(await record(services, filter.tenant, history, until));
  return { cases, next: histories.at(-1)?.row.id.toString() ?? null };
}

async function record({ engine }: Services, tenant: string, history: StoredHistory, until: number) {
  const { type, key } = history.row;
  if ("unread" in history) {
    const why =
      history.unread === "too large"
        ? `its history is larger than half of ${limitName("answerBytes")}`
        : "a newer version of Waybill has written it";
    return { type, key, why };
  }
  const releases = new Map<number, LinkedRelease | undefined>();
  for (const number of releasesIn(history))
    releases.set(number, await engine.releases.get(tenant, number));
  try {
    return recordCase(history, { get: (number) => releases.get(number)! }, until);
  } catch (error) {
    // Rows that do not fit together spoil one case, and must not stop the others.
    return { type, key, why: `its stored history cannot be read (${(error as Error).message})` };
  }
}
