import { randomInt } from "node:crypto";
import type { Frame } from "../../kernel/frames.js";
import type { Changes, TableName, Tables } from "../../kernel/outcome.js";
import type { Id, Row, TaskRow, Time } from "../../kernel/rows.js";
import type { Value } from "../../values/value.js";
import { storedDetail } from "../task-detail.js";
import { CITED_BYTES, frameText, type LongResult } from "./frame-text.js";
import {
  EVENTS,
  JOBS,
  NEW_CASES,
  OLD_CASES,
  type Part,
  ROW_PARTS,
  SEAT_PARTS,
} from "./commit-parts.js";
import type { Cell } from "./record-array.js";
import { FRAMES_ERA, type RowColumn, type RowTable, TASKS } from "./row-tables.js";
import type { Snapshot, StoredRow } from "./snapshot.js";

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
  readonly rows: StoredRow[];
  /** Undefined if the facts have not changed. */
  readonly factsBytes: number | undefined;
}

/** A job's payload. */
export type CaseJob = [tenant: string, type: string, key: readonly string[]];

const PLAIN_TABLES = ["processes", "workflows", "dispatches", "deliveries", "alerts"] as const;
const RESULT_FROM_END =
  TASKS.columns.findIndex(({ name }) => name === "result") - TASKS.columns.length;

/** Merges the transitions into the records of one write, in which each row appears as it ended up. */
export class CaseWriter {
  readonly write: CaseWrite;
  readonly records: { readonly part: Part; readonly cells: readonly Cell[] }[] = [];
  bytes = 0;
  /** The long results of the tasks that end here. */
  private results: Map<Value, LongResult> | undefined;

  /** `eventsBefore` are those of other cases in the same commit. */
  constructor(
    private readonly request: WriteRequest,
    eventsBefore: number,
  ) {
    this.write = this.addCase();
    for (const table of PLAIN_TABLES) {
      for (const row of this.lastStates(table)) this.addRow(table, row, this.stored(row)?.row);
    }
    this.addTasks(this.lastStates("tasks"));
    for (const frame of this.lastStates("frames")) this.addFrame(frame);
    this.addEvents(eventsBefore);
    this.addJobs();
  }

  private addCase(): CaseWrite {
    const { tenant, snapshot, changes, now, wakeAt, release = null } = this.request;
    const { id, type, key, version, facts, ledger } = snapshot.state.case;
    const previous = snapshot.stamp;
    const stamp = changes.length === 0 && previous !== null ? previous : randomInt(2 ** 48 - 1);
    const factsText =
      previous !== null && facts === snapshot.stored.facts ? null : JSON.stringify(facts);
    // prettier-ignore
    this.add(previous === null ? NEW_CASES : OLD_CASES, [
      stamp, previous, id, now, wakeAt, version, release,
      tenant, type, JSON.stringify(key), factsText, JSON.stringify(ledger),
    ]);
    return { stamp, rows: [], factsBytes: factsText?.length };
  }

  /** `before` is the row that the table has, if it has one. */
  private addRow(name: TableName, row: Row, before: Row | undefined): readonly Cell[] {
    const { table, insert, update } = ROW_PARTS[name];
    const cells = this.cellsOf(table, row, before);
    this.note(name, row, this.add(before ? update : insert, cells));
    return cells;
  }

  /**
   * Most tasks are leased by the commit that opens them, and end in the next. Such a task runs in a
   * seat, which passes to its successor with no index touched, and so enters `tasks` only once.
   */
  private addTasks(tasks: Iterable<TaskRow>): void {
    const vacant: Id[] = [];
    const newcomers: TaskRow[] = [];
    for (const task of tasks) {
      const stored = this.stored(task);
      const seat = stored?.seat;
      if (stored && seat === undefined) {
        this.addUnseated(task, stored.row);
      } else if (!this.maySit(task)) {
        this.addUnseated(task, undefined);
        if (seat !== undefined) vacant.push(seat);
      } else if (seat === undefined) {
        newcomers.push(task);
      } else {
        this.addSeated(task, seat);
      }
    }
    for (const task of newcomers) this.addSeated(task, vacant.pop());
    const { tenant, snapshot } = this.request;
    for (const seat of vacant) {
      this.add(SEAT_PARTS.delete, [this.write.stamp, snapshot.state.case.id, seat, tenant]);
    }
  }

  /** Not if it must be found by an index that seats lack. */
  private maySit(task: TaskRow): boolean {
    return workerOf(task) !== null && !task.detail.evidence && !this.request.isLimited(task);
  }

  private addUnseated(task: TaskRow, before: Row | undefined): void {
    const bytes = String(this.addRow("tasks", task, before).at(RESULT_FROM_END)).length;
    if (task.live || bytes < CITED_BYTES) return;
    (this.results ??= new Map()).set(task.result, { taskId: task.id, bytes });
  }

  /** A new seat is named for its first task. */
  private addSeated(task: TaskRow, existing: Id | undefined): void {
    const seat = existing ?? task.id;
    const cells = this.cellsOf(TASKS, task, undefined);
    cells.push(seat);
    const bytes = this.add(existing === undefined ? SEAT_PARTS.insert : SEAT_PARTS.update, cells);
    this.note("tasks", task, bytes, seat);
  }

  private addFrame(frame: Frame): void {
    const stored = this.stored(frame);
    // A frame that began and ended within this write has been seen by no other process.
    if (!stored && !frame.live) return;
    const { body, results, citations } = frameText(frame, stored?.citations, this.results);
    const cells = this.keyCells(frame);
    cells.push(body, results, Math.floor(frame.version / FRAMES_ERA));
    let bytes = this.add(stored ? ROW_PARTS.frames.update : ROW_PARTS.frames.insert, cells);
    for (const citation of citations?.values() ?? []) bytes += citation.bytes;
    this.note("frames", frame, bytes, undefined, citations);
  }

  private addEvents(n: number): void {
    const { tenant, snapshot, changes } = this.request;
    const { id, type } = snapshot.state.case;
    const { stamp } = this.write;
    const last = changes.at(-1)?.events.at(-1);
    for (const { events } of changes) {
      for (const event of events) {
        const { kind, at, version, actor, processId, process, workflowId, role, taskId } = event;
        // prettier-ignore
        this.add(EVENTS, [
          stamp, event === last ? stamp : null, id, at, processId, workflowId, taskId, ++n, version,
          tenant, type, kind, actor && storable(actor), process, role, JSON.stringify(event.data),
        ]);
      }
    }
  }

  private addJobs(): void {
    const { tenant, snapshot, jobs } = this.request;
    const { type, key } = snapshot.state.case;
    for (const identifier of jobs) {
      const payload = JSON.stringify([tenant, type, key] satisfies CaseJob);
      this.add(JOBS, [this.write.stamp, identifier, payload]);
    }
  }

  private add(part: Part, cells: readonly Cell[]): number {
    let bytes = 0;
    for (const cell of cells) bytes += typeof cell === "string" ? cell.length : 8;
    this.records.push({ part, cells });
    this.bytes += bytes;
    return bytes;
  }

  private note(
    table: TableName,
    row: Row,
    bytes: number,
    seat?: Id,
    citations?: StoredRow["citations"],
  ): void {
    this.write.rows.push({ table, row, bytes, seat, citations });
  }

  private stored({ id }: Row): StoredRow | undefined {
    return this.request.snapshot.rows.get(id);
  }

  private lastStates<Name extends TableName>(table: Name): Iterable<Tables[Name]> {
    const { changes } = this.request;
    if (changes.length <= 1) return (changes[0]?.[table] ?? []) as Tables[Name][];
    const rows = new Map<Id, Row>();
    for (const change of changes) for (const row of change[table]) rows.set(row.id, row);
    return rows.values() as Iterable<Tables[Name]>;
  }

  private keyCells({ id, version, live }: Row): Cell[] {
    const { tenant, snapshot } = this.request;
    return [this.write.stamp, snapshot.state.case.id, id, version, live, tenant];
  }

  /** Given the row as it was `before`, leaves out what has not changed. */
  private cellsOf(table: RowTable, row: Row, before: Row | undefined): Cell[] {
    const cells = this.keyCells(row);
    for (const column of table.columns) {
      cells.push(
        table === TASKS
          ? this.taskCell(column, row as TaskRow, before)
          : cellOf(column, row, before),
      );
    }
    return cells;
  }

  private taskCell(column: RowColumn, task: TaskRow, before: Row | undefined): Cell {
    switch (column.property) {
      case "caseType":
        return before ? null : this.request.snapshot.state.case.type;
      case "worker":
        return workerOf(task);
      case "holdsSlot":
        return task.state === "RUNNING" && this.request.isLimited(task);
      case "detail":
        return storedDetail(task);
      default:
        return cellOf(column, task, before);
    }
  }
}

function cellOf(column: RowColumn, row: Row, before: Row | undefined): Cell {
  const property = column.property as keyof Row;
  const value: unknown = row[property];
  if (!column.nullable && before?.[property] === value) return null;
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
