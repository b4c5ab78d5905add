import type { RowLists, TableName } from "../../kernel/outcome.js";
import type { CaseAddress, CaseRow, Row } from "../../kernel/rows.js";
import { CaseState } from "../../kernel/state/case-state.js";
import { IdMap } from "../../kernel/state/id-map.js";
import { bytesInParts, NO_PARTS } from "../facts/fact-part.js";
import type { CaseWrite } from "./case-write.js";
import type { Citations } from "./frame-text.js";
import type { LeftOutValues } from "./left-out-values.js";
import { ROW_TABLES } from "./row-tables.js";

/** A case with more messages than this has their ids looked up. */
const KNOWN_MESSAGE_IDS = 256;

/** The memory that a case and each of its rows use, apart from their JSON. */
const SNAPSHOT_BYTES = 2560;
const ROW_BYTES = 400;

export function memoryOf(jsonBytes: number, rows: number): number {
  return SNAPSHOT_BYTES + jsonBytes + rows * ROW_BYTES;
}

export interface StoredRow {
  readonly table: TableName;
  readonly row: Row;
  /** About how much JSON it holds. */
  bytes: number;
  citations: Citations | undefined;
}

/** A case as one commit left it, with the kernel's state, which may have run ahead of that. */
export class Snapshot {
  readonly state: CaseState;
  /** Null while the case does not exist. */
  stamp: number | null = null;
  stored: CaseRow;
  /** The parts in which the large facts of `stored` are. */
  factParts = NO_PARTS;
  /** The live rows as they are stored. */
  readonly rows = new IdMap<StoredRow>();
  /** The ids of all of the case's messages, if this process has seen them all. */
  messageIds: Set<string> | undefined;
  /** Another process has been writing it, so it is worth reading again before deciding. */
  shared = false;
  /** The large values that it was loaded without, if there are any. */
  leftOut: LeftOutValues | undefined;
  /** Its `bytes` after it was last loaded afresh, or as a large case. */
  bytesAtLoad = 0;
  /** Its `memory` when it was put in the cache. */
  memoryInCache = 0;
  private factsBytes = 0;
  private rowBytes = 0;

  constructor(state: CaseState) {
    this.state = state;
    this.stored = state.case;
  }

  static absent(address: CaseAddress): Snapshot {
    return Object.assign(new Snapshot(CaseState.empty(address)), { messageIds: new Set() });
  }

  /** About how much JSON it holds. */
  get bytes(): number {
    return this.factsBytes + this.rowBytes;
  }

  get memory(): number {
    return memoryOf(this.bytes, this.rows.size);
  }

  /** Notes rows that have been read, and that the state already has. */
  read(stamp: number, rows: readonly StoredRow[], facts: CaseWrite["facts"]): void {
    for (const row of rows) this.keep(row);
    this.stamp = stamp;
    this.stored = this.state.case;
    this.keepFacts(facts);
    this.messageIds = undefined;
  }

  /** The write has committed. */
  advance(write: CaseWrite): void {
    for (const written of write.rows) {
      const { table, row } = written;
      this.keep(written);
      if (table === "dispatches" && "messageId" in row) this.messageIds?.add(String(row.messageId));
    }
    if (this.messageIds && this.messageIds.size > KNOWN_MESSAGE_IDS) this.messageIds = undefined;
    this.stamp = write.stamp;
    this.stored = this.state.case;
    this.keepFacts(write.facts);
  }

  /** The write has lost: puts the state back, so that only the difference need be read. */
  rewind(write: CaseWrite): void {
    const before = write.rows.map(
      ({ table, row }) => this.rows.get(row.id) ?? { table, row: { ...row, live: false } },
    );
    this.state.absorb(this.stored, listsOf(before));
  }

  private keepFacts(facts: CaseWrite["facts"]): void {
    if (!facts) return;
    this.factParts = facts.parts;
    this.factsBytes = facts.smallBytes + bytesInParts(facts.parts);
  }

  /** An update sends only the columns that changed, so a row weighs the most that it ever has. */
  private keep(stored: StoredRow): void {
    const { id, live } = stored.row;
    const before = this.rows.get(id)?.bytes ?? 0;
    stored.bytes = live ? Math.max(before, stored.bytes) : 0;
    this.rowBytes += stored.bytes - before;
    this.rows.set(id, live ? stored : undefined);
  }
}

export function listsOf(rows: readonly Pick<StoredRow, "table" | "row">[]): RowLists {
  const lists = Object.fromEntries(ROW_TABLES.map(({ name }) => [name, [] as Row[]]));
  for (const { table, row } of rows) lists[table]?.push(row);
  return lists as unknown as RowLists;
}
