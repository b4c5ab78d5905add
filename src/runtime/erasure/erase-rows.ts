import {
  checkErasedFacts,
  checkErasedRow,
  conflict,
  type ErasedRow,
  type LiveCase,
} from "../../kernel/erasure/check-erased.js";
import { eraseIn } from "../../kernel/erasure/erase-in.js";
import type { Eraser } from "../../kernel/erasure/eraser.js";
import { erasedId, sentId } from "../../kernel/messages/message-id.js";
import type { CaseRow, Time } from "../../kernel/rows.js";
import type { Queryable } from "../../store/database.js";
import { type LockedCase, readLiveWorkflows } from "../../store/erasure/locked-case.js";
import {
  ERASABLE_TABLES,
  type ErasableTable,
  type LocatedRow,
  outdateFrames,
  readStoredRows,
  writeErasedRows,
} from "../../store/erasure/stored-rows.js";
import { evidenceIdsIn } from "../../store/evidence.js";
import { ERASED } from "../../values/erased.js";
import type { ReleaseCache } from "../release-cache.js";

/** One erasure's transaction, and what it has found so far. */
export interface Erasing {
  readonly client: Queryable;
  readonly releases: ReleaseCache;
  readonly now: Time;
  /** The files that the rows which it has read mention. */
  readonly files: Set<string>;
}

/** The eraser for a row, or undefined if the row is none of the erasure's business. */
export type RowEraser = (table: ErasableTable["name"], row: LocatedRow) => Eraser | undefined;

export interface ErasedCase {
  /** At its next version. */
  readonly row: CaseRow;
  /** How many stored rows have changed. */
  readonly changed: number;
}

/** Rewrites the rows of a locked case. Its own row is left to the caller. Throws CONFLICT. */
export async function eraseRows(
  erasing: Erasing,
  locked: LockedCase,
  ownEraser: Eraser | undefined,
  eraserFor: RowEraser = () => ownEraser,
): Promise<ErasedCase> {
  const { client } = erasing;
  const { tenant, row: before } = locked;
  const version = before.version + 1;
  const live = await liveCaseOf(erasing, locked);
  let after = before;
  if (ownEraser) {
    noteFiles(erasing, before.facts);
    const [facts, ledger] = [
      eraseIn("facts", before.facts, ownEraser),
      eraseIn("ledger", before.ledger, ownEraser),
    ];
    if (facts !== before.facts || ledger !== before.ledger) after = { ...before, facts, ledger };
    checkErasedFacts(live, { before, after });
  }
  let changed = after === before ? 0 : 1;
  for (const table of ERASABLE_TABLES) {
    for await (const rows of readStoredRows(client, table, tenant, before.id)) {
      const erased: LocatedRow[] = [];
      for (const stored of rows) {
        const row = table.name === "frames" ? withParsedBody(stored) : stored;
        const eraser = eraserFor(table.name, row);
        if (!eraser) continue;
        noteFiles(erasing, row);
        const result = eraseInRow(table, row, eraser);
        if (result === row) continue;
        if (result.messageId !== row.messageId) {
          after = { ...after, ledger: { ...after.ledger, hasErasedIds: true } };
        }
        await check(erasing, tenant, live, table, row, result);
        erased.push(table.name === "frames" ? withTextBody(result) : result);
      }
      await writeErasedRows(client, table, erased, version);
      changed += erased.length;
    }
  }
  if (changed > 0) await outdateFrames(client, tenant, before.id, version);
  return { row: { ...after, version }, changed };
}

export function noteFiles({ files }: Erasing, stored: unknown): void {
  for (const id of evidenceIdsIn(JSON.stringify(stored))) files.add(id);
}

function eraseInRow({ erasable }: ErasableTable, row: LocatedRow, eraser: Eraser) {
  let result = row;
  for (const { property } of erasable) {
    const value =
      property === "messageId"
        ? eraseInMessageId(row.messageId as string, eraser)
        : eraseIn(property, row[property], eraser);
    if (value !== row[property]) result = { ...result, [property]: value };
  }
  return result;
}

function eraseInMessageId(stored: string, eraser: Eraser): string {
  const { id, party } = sentId(stored);
  if (party !== undefined && eraser(party) !== party) {
    const advice = "Only `whole` erases a party, together with its case";
    throw conflict("change the party that sent one of the case's messages", advice);
  }
  return id === ERASED || eraser(id) === id ? stored : erasedId(stored);
}

async function liveCaseOf({ client, releases, now }: Erasing, locked: LockedCase) {
  const workflows = await readLiveWorkflows(client, locked);
  const { tenant } = locked;
  await releases.refresh(tenant);
  for (const { release } of workflows) await releases.get(tenant, release);
  const byId = new Map(workflows.map((workflow) => [workflow.id, workflow]));
  return { releases: releases.loaded(tenant), workflows: byId, now } satisfies LiveCase;
}

async function check(
  { releases }: Erasing,
  tenant: string,
  live: LiveCase,
  { name: table }: ErasableTable,
  before: LocatedRow,
  after: LocatedRow,
): Promise<void> {
  if (table === "events") return;
  if (table === "tasks") await releases.get(tenant, before.release as number);
  const asKernelRow = (row: LocatedRow) =>
    table === "frames" ? { ...(row.body as object), live: row.live } : row;
  const erased = { table, before: asKernelRow(before), after: asKernelRow(after) };
  checkErasedRow(live, erased as unknown as ErasedRow);
}

function withParsedBody(frame: LocatedRow): LocatedRow {
  return { ...frame, body: JSON.parse(frame.body as string) };
}

function withTextBody(frame: LocatedRow): LocatedRow {
  return { ...frame, body: JSON.stringify(frame.body) };
}
