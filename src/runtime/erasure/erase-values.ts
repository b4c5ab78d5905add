import { conflict } from "../../kernel/erasure/check-erased.js";
import { blankerIn, type Eraser } from "../../kernel/erasure/eraser.js";
import { valueCaseOf } from "../../kernel/messages/by-index.js";
import type { CaseRow, DispatchRow, IndexValue } from "../../kernel/rows.js";
import { indexChanges, standingOf } from "../../kernel/transition/index-values.js";
import { readIndexValues, writeIndexChanges } from "../../store/erasure/index-values.js";
import { lockAndRead, type LockedCase, readOpenTables } from "../../store/erasure/locked-case.js";
import { shareRelease } from "../../store/locks.js";
import { type ErasedCase, eraseRows, type Erasing, type RowEraser } from "./erase-rows.js";

/**
 * Erases in the built-in cases of the values by which a case is found, or was. One whose value is
 * itself to be erased must be deleted.
 */
export async function eraseValueCases(
  erasing: Erasing,
  origin: LockedCase,
  eraser: Eraser,
  whole: boolean,
): Promise<{ erased: ErasedCase[]; toDelete: LockedCase[] }> {
  const { client } = erasing;
  const erased: ErasedCase[] = [];
  const toDelete: LockedCase[] = [];
  for (const it of await valuesOf(erasing, origin)) {
    const locked = await lockAndRead(client, origin.tenant, valueCaseOf(origin.row.type, it));
    if (!locked) continue;
    if (eraser(it.value) !== it.value) {
      if ((await readOpenTables(client, locked)).includes("frames")) {
        throw conflict("lose a message that is on its way", "Try again in a moment");
      }
      toDelete.push(locked);
      continue;
    }
    const eraserFor: RowEraser = (table, row) => {
      if (row.live && table !== "alerts") return undefined;
      const { decisions } = table === "dispatches" ? (row.detail as DispatchRow["detail"]) : {};
      const isOwn = decisions?.some(({ caseId }) => caseId === origin.row.id);
      return whole && isOwn ? blankerIn(locked.row.key) : eraser;
    };
    erased.push(await eraseRows(erasing, locked, undefined, eraserFor));
  }
  return { erased: erased.filter(({ changed }) => changed > 0), toDelete };
}

/** Sorted, so that two erasures take their locks in one order. */
async function valuesOf({ client, releases }: Erasing, origin: LockedCase): Promise<IndexValue[]> {
  const { tenant, row } = origin;
  const release = await releases.refresh(tenant);
  const { added } = indexChanges(release!, { row, isLive: false }, { row, isLive: true });
  const all = [...added, ...(await readIndexValues(client, origin))];
  const byName = new Map(all.map((it) => [`${it.index} ${it.value}`, it]));
  return [...byName.keys()].sort().map((name) => byName.get(name)!);
}

/** Puts the case under the values that its erased facts give. */
export async function reindex({ client, releases }: Erasing, before: LockedCase, after: CaseRow) {
  const { tenant, row } = before;
  const release = await releases.get(tenant, await shareRelease(client, tenant));
  const changes = indexChanges(release!, standingOf(row), standingOf(after));
  await writeIndexChanges(client, before, changes);
}
