import { setTimeout as sleep } from "node:timers/promises";
import { alreadyPaused, notPaused } from "../../kernel/commands/pause.js";
import type { Paused } from "../../kernel/rows.js";
import {
  type PauseKey,
  readPauses,
  readStartingWorkers,
  readUnawareWorkers,
  writePause,
} from "../../store/work/pauses.js";
import { Refusal } from "../../values/refusal.js";
import type { PauseRequest } from "../engine.js";
import type { Feed } from "../feed/feed.js";
import type { BackgroundWork } from "./work-after-commit.js";

const POLL_MS = 25;
/** Hundreds of instances may be paused at once. */
const INSTANCE_POLL_MS = 200;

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
  const readUnaware = () => readUnawareWorkers(database, request, silenceMs);
  if (paused) await waitForWorkers(target, readUnaware, silenceMs, POLL_MS);
  if (commitId !== undefined) return { reason, actor, at };
  if (!paused) throw notPaused(target);
  const all = await readPauses(database.pool, tenant);
  throw alreadyPaused(
    target,
    all.find((it) => it.kind === kind && it.target === target),
  );
}

/** A paused instance leases nothing more. This waits until what it had leased before has begun. */
export async function waitForStarts(
  { services: { database }, worker }: BackgroundWork,
  instance: Parameters<typeof readStartingWorkers>[1],
  silenceMs: number,
): Promise<void> {
  const readStarting = async () => {
    const starting = await readStartingWorkers(database, instance, silenceMs);
    if (worker?.id && starting.includes(worker.id)) worker.announce();
    return starting;
  };
  await waitForWorkers("The process instance", readStarting, silenceMs, INSTANCE_POLL_MS);
}

async function waitForWorkers(
  target: string,
  readAwaited: () => Promise<string[]>,
  silenceMs: number,
  pollMs: number,
): Promise<void> {
  for (const endsAt = performance.now() + 2 * silenceMs; ; await sleep(pollMs)) {
    const awaited = await readAwaited();
    if (awaited.length === 0) return;
    if (performance.now() < endsAt) continue;
    const who = `these workers have not confirmed it, and may be of an older version`;
    throw new Refusal("UNAVAILABLE", `${target} is paused, but ${who}: ${awaited.join(", ")}`);
  }
}
