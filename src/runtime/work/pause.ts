import { setTimeout as sleep } from "node:timers/promises";
import { alreadyPaused, notPaused } from "../../kernel/commands/pause.js";
import type { Paused } from "../../kernel/rows.js";
import {
  type PauseKey,
  readPauses,
  readUnawareWorkers,
  writePause,
} from "../../store/work/pauses.js";
import { Refusal } from "../../values/refusal.js";
import type { PauseRequest } from "../engine.js";
import type { Feed } from "../feed/feed.js";
import type { BackgroundWork } from "./work-after-commit.js";

const POLL_MS = 25;

/**
 * Pauses or unpauses a skill or a channel. Workers hear of it with their next heartbeat, and say so
 * with the one after, so the commits of those who pause nothing have nothing to check. A pause is
 * answered once each worker has said so, or has been silent for so long that it may not lease.
 */
export async function setPaused(
  { services: { database, clock }, worker }: BackgroundWork,
  { feed, silenceMs }: { feed: Pick<Feed, "committed">; silenceMs: number },
  { paused, ...request }: PauseRequest & PauseKey,
): Promise<Paused> {
  const { tenant, kind, target, reason, actor } = request;
  const [change, at] = [paused ? "PAUSED" : "UNPAUSED", Math.floor(clock.now())] as const;
  const commitId = await writePause(database, change, { ...request, at });
  if (commitId !== undefined) feed.committed(commitId, [change]);
  worker?.announce();
  // Also for a repeat, since the first caller may never have had their answer.
  for (const endsAt = performance.now() + 2 * silenceMs; paused; await sleep(POLL_MS)) {
    const unaware = await readUnawareWorkers(database, request, silenceMs);
    if (unaware.length === 0) break;
    if (performance.now() < endsAt) continue;
    const who = `these workers have not confirmed it, and may be of an older version`;
    throw new Refusal("UNAVAILABLE", `${target} is paused, but ${who}: ${unaware.join(", ")}`);
  }
  if (commitId !== undefined) return { reason, actor, at };
  if (!paused) throw notPaused(target);
  const all = await readPauses(database.pool, tenant);
  throw alreadyPaused(
    target,
    all.find((it) => it.kind === kind && it.target === target),
  );
}
