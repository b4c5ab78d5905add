import { conflict } from "../../kernel/erasure/check-erased.js";
import { blankerIn, type Eraser } from "../../kernel/erasure/eraser.js";
import { channelThread, isBuiltInCase } from "../../kernel/messages/address.js";
import type { CaseAddress, DeliveryRow, Id } from "../../kernel/rows.js";
import { eraseThreadKey, isThreadNamed, readThreads } from "../../store/erasure/erased-threads.js";
import {
  lockAndRead,
  type LockedCase,
  readOpenTables,
  readRouterRuns,
  type RouterRun,
} from "../../store/erasure/locked-case.js";
import type { LocatedRow } from "../../store/erasure/stored-rows.js";
import { equal } from "../../values/equal.js";
import { ERASED } from "../../values/erased.js";
import { type ErasedCase, eraseRows, type Erasing, type RowEraser } from "./erase-rows.js";

/**
 * Erases in the threads that led to a case. What a thread has about other cases alone is left as it
 * is. With `whole`, nothing is left of the posts that led to this case and to no other. `unnamed`
 * are the threads that the case's messages will no longer name.
 */
export async function erasePosts(
  erasing: Erasing,
  origin: LockedCase,
  eraser: Eraser,
  whole: boolean,
): Promise<{ erased: ErasedCase[]; unnamed: Id[] }> {
  const { client } = erasing;
  const erased: ErasedCase[] = [];
  const unnamed: Id[] = [];
  for (const address of await readThreads(client, origin)) {
    const locked = await lockAndRead(client, origin.tenant, address);
    if (!locked) continue;
    const [channel, id] = address.key as [string, string];
    const thread = channelThread(channel, id);
    if (eraser(thread) !== thread) unnamed.push(locked.row.id);
    const runs = await readRouterRuns(client, locked);
    const spared = [channel, id, thread].filter((it) => eraser(it) === it);
    const blank = whole ? blankerIn(spared) : eraser;
    const erasers = new Map<Id, Eraser | undefined>();
    for (const run of runs) {
      const share = shareOf(run, origin.row);
      const chosen = { all: run.live ? eraser : blank, some: eraser, none: undefined }[share];
      for (const id of run.ids) erasers.set(id, chosen);
    }
    const eraserFor: RowEraser = (table, row) => {
      const run = runOf(table, row);
      if (run !== undefined && erasers.has(run)) return erasers.get(run);
      return !row.live || table === "alerts" ? eraser : undefined;
    };
    const { row, changed } = await eraseRows(erasing, locked, undefined, eraserFor);
    const hasNewKey = !id.startsWith(ERASED) && eraser(id) !== id && (await rekey(erasing, locked));
    erased.push({ row, changed: changed + Number(hasNewKey) });
  }
  return { erased: erased.filter(({ changed }) => changed > 0), unnamed };
}

/** A thread keeps its id while it has posts that are another case's business. */
async function rekey({ client }: Erasing, thread: LockedCase): Promise<boolean> {
  if (await isThreadNamed(client, thread)) return false;
  if ((await readOpenTables(client, thread)).some((table) => table !== "alerts")) {
    const advice = "Erase it when its posts have been routed and its replies have been sent";
    throw conflict("change the id of a thread that is in use", advice);
  }
  await eraseThreadKey(client, thread);
  return true;
}

/** How much of a router's run is about the case. One that has led nowhere belongs to no other. */
function shareOf({ live, ledTo }: RouterRun, { type, key }: CaseAddress) {
  const targets = ledTo.flatMap((it) =>
    it?.ledToCase ? [it.ledToCase, ...(it.alsoLedTo ?? [])] : [],
  );
  const isOwn = (target: CaseAddress) => target.type === type && equal(target.key, key);
  if (targets.length === 0) return live ? "none" : "some";
  if (targets.every(isOwn)) return "all";
  return targets.some((target) => isOwn(target) || isBuiltInCase(target.type)) ? "some" : "none";
}

/** The run that a row belongs to, or the post that it is. */
function runOf(table: string, row: LocatedRow): Id | undefined {
  if (table === "workflows" || table === "dispatches") return row.id as Id;
  if (table === "deliveries") return (row.detail as DeliveryRow["detail"]).source.workflowId!;
  const owner = (table === "frames" ? row.body : row) as { workflowId?: Id | null } | null;
  return owner?.workflowId ?? undefined;
}
