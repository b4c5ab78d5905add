import { blankerIn, type Eraser } from "../../kernel/erasure/eraser.js";
import { isBuiltInCase, threadAddress } from "../../kernel/messages/address.js";
import type { CaseAddress, DeliveryRow, Id } from "../../kernel/rows.js";
import {
  lockAndRead,
  type LockedCase,
  readThreads,
  readRouterRuns,
  type RouterRun,
} from "../../store/erasure/locked-case.js";
import type { LocatedRow } from "../../store/erasure/stored-rows.js";
import { equal } from "../../values/equal.js";
import { type ErasedCase, eraseRows, type Erasing, type RowEraser } from "./erase-rows.js";

/**
 * Erases in the threads that led to a case. What a thread has about other cases alone is left as it
 * is. With `whole`, nothing is left of the posts that led to this case and to no other.
 */
export async function erasePosts(
  erasing: Erasing,
  origin: LockedCase,
  eraser: Eraser,
  whole: boolean,
): Promise<ErasedCase[]> {
  const { client } = erasing;
  const erased: ErasedCase[] = [];
  for (const thread of (await readThreads(client, origin)).sort()) {
    const address = threadAddress(thread);
    const locked = address && (await lockAndRead(client, origin.tenant, address));
    if (!locked) continue;
    const runs = await readRouterRuns(client, locked);
    const blank = whole ? blankerIn([...locked.row.key, thread]) : eraser;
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
    erased.push(await eraseRows(erasing, locked, undefined, eraserFor));
  }
  return erased.filter(({ changed }) => changed > 0);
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
