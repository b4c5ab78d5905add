import { randomInt } from "node:crypto";
import type { Changes, TableName } from "../../kernel/outcome.js";
import type { Id, Row, TaskRow, Time } from "../../kernel/rows.js";
import type { Cell } from "./binary-array.js";
import { CASES, EVENTS, JOBS, type Part, ROW_PARTS } from "./commit-statement.js";
import type { RowColumn } from "./row-tables.js";
import type { Snapshot } from "./snapshot.js";

export interface WriteRequest {
  readonly tenant: string;
  readonly snapshot: Snapshot;
  /** The transitions by which the snapshot's state has run ahead, in order. There may be none. */
  readonly changes: readonly Changes[];
  /** If it dispatches: the release that must still be in force. */
  readonly release: number | undefined;
  readonly now: Time;
  readonly wakeAt: Time | null;
  /** The identifiers of the jobs to add. */
  readonly jobs: readonly string[];
  /** Whether a running task's skill has a `concurrency`. */
  isLimited(task: TaskRow): boolean;
}

/** What a snapshot needs to know of a write, to follow it or to go back. */
export interface CaseWrite {
  readonly stamp: number;
  readonly rows: readonly WrittenRow[];
  /** Undefined if the facts have not changed. */
  readonly factsBytes: number | undefined;
}

interface WrittenRow {
  readonly table: TableName;
  readonly row: Row;
  readonly bytes: number;
}

/** A job's payload. */
export type CaseJob = [tenant: string, type: string, key: readonly string[]];

/** Merges the transitions into one write, in which each row appears once, as it ended up. */
export function caseWrite(request: WriteRequest, place: number) {
  const { tenant, snapshot, changes } = request;
  const { id, type, key, version, facts, ledger } = snapshot.state.case;
  const previous = snapshot.stamp;
  const stamp = changes.length === 0 && previous !== null ? previous : randomInt(2 ** 48 - 1);
  const factsText =
    previous !== null && facts === snapshot.stored.facts ? null : JSON.stringify(facts);
  const records: { part: Part; cells: Cell[] }[] = [];
  const rows: WrittenRow[] = [];
  let bytes = 0;
  const add = (part: Part, cells: Cell[]) => {
    let size = 0;
    for (const cell of cells) size += typeof cell === "string" ? cell.length : 8;
    records.push({ part, cells });
    bytes += size;
    return size;
  };

  // prettier-ignore
  add(CASES, [
    place, tenant, id, type, JSON.stringify(key), version, previous, stamp,
    request.release ?? null, request.now, request.wakeAt, factsText, JSON.stringify(ledger),
  ]);
  for (const { table, insert, update } of ROW_PARTS) {
    for (const row of lastStates(changes, table.name)) {
      const stored = snapshot.rows.get(row.id)?.row;
      // A frame that began and ended within this write has been seen by no other process.
      if (table.name === "frames" && !stored && !row.live) continue;
      const cells: Cell[] = [place, tenant, id, row.id, row.version, row.live];
      for (const column of table.columns) cells.push(cellOf(column, row, stored, request));
      rows.push({ table: table.name, row, bytes: add(stored ? update : insert, cells) });
    }
  }
  for (const { events } of changes) {
    for (const event of events) {
      const { kind, at, actor, processId, process, workflowId, role, taskId } = event;
      const data = JSON.stringify(event.data);
      // prettier-ignore
      add(EVENTS, [
        place, tenant, id, type, stamp, kind, event.version, at, actor && storable(actor),
        processId, process, workflowId, role, taskId, data,
      ]);
    }
  }
  for (const identifier of request.jobs) {
    add(JOBS, [place, identifier, JSON.stringify([tenant, type, key] satisfies CaseJob)]);
  }
  const write: CaseWrite = { stamp, rows, factsBytes: factsText?.length };
  return { write, records, bytes };
}

function lastStates(changes: readonly Changes[], table: TableName): Iterable<Row> {
  if (changes.length <= 1) return changes[0]?.[table] ?? [];
  const rows = new Map<Id, Row>();
  for (const change of changes) for (const row of change[table]) rows.set(row.id, row);
  return rows.values();
}

function cellOf(column: RowColumn, row: Row, stored: Row | undefined, request: WriteRequest): Cell {
  switch (column.property) {
    case "body":
      return row.live ? JSON.stringify(row) : "null";
    case "caseType":
      return stored ? null : request.snapshot.state.case.type;
    case "worker":
      return workerOf(row as TaskRow);
    case "holdsSlot":
      return (row as TaskRow).state === "RUNNING" && request.isLimited(row as TaskRow);
  }
  const property = column.property as keyof Row;
  const value: unknown = row[property];
  if (!column.nullable && stored?.[property] === value) return null;
  if (column.type === "json") return JSON.stringify(value);
  return typeof value === "string" ? storable(value) : (value as Cell);
}

function workerOf({ state, kind, detail }: TaskRow): string | null {
  if (state !== "RUNNING" || kind === "EXTERNAL") return null;
  return detail.executions?.at(-1)?.worker ?? null;
}

/** Input with a NUL is refused before it gets here, but recording a failure must never fail. */
function storable(text: string): string {
  return text.includes("\0") ? text.replaceAll("\0", "\uFFFD") : text;
}
