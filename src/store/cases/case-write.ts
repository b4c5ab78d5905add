import { randomInt } from "node:crypto";
import type { Frame } from "../../kernel/frames.js";
import type { Changes, TableName, Tables } from "../../kernel/outcome.js";
import type { Id, Row, TaskRow, Time } from "../../kernel/rows.js";
import type { IndexChanges } from "../../kernel/transition/index-values.js";
import { rankOf } from "../../kernel/state/ready-tasks.js";
import type { Value } from "../../values/value.js";
import type { EntityColumn } from "../entities/columns.js";
import type { FrameEntity } from "../entities/instance.js";
import type { RowEntity } from "../entities/row.js";
import type { TaskEntity } from "../entities/task.js";
import type { FactParts } from "../facts/fact-part.js";
import { type FactsWrite, splitFacts } from "../facts/split-facts.js";
import { CASE_FORMAT } from "../formats.js";
import type { CaseJob } from "../work/jobs.js";
import {
  EVENTS,
  JOBS,
  NEW_CASES,
  NEW_ENTRIES,
  NEW_FACT_PARTS,
  OLD_CASES,
  OLD_ENTRIES,
  OLD_FACT_PARTS,
  type Part,
  ROW_PARTS,
} from "./commit-parts.js";
import { CITED_BYTES, frameText, type LongResult } from "./frame-text.js";
import type { RecordField } from "./record-array.js";
import { FRAMES_ERA, ROW_TABLES_BY_NAME } from "./row-tables.js";
import type { Snapshot, StoredRow } from "./snapshot.js";

export interface WriteRequest {
  readonly tenant: string;
  readonly snapshot: Snapshot;
  /** The transitions by which the snapshot's state has run ahead, in order. There may be none. */
  readonly changes: readonly Changes[];
  /** The values that the case has come under, and those that it has left. */
  readonly entries?: IndexChanges | undefined;
  /** If it dispatches, or may change what an index gives: the release that must still be in force. */
  readonly release: number | undefined;
  /** If it has read a table: what the stamp of the tenant's tables must still be. */
  readonly tablesStamp?: number | undefined;
  readonly now: Time;
  readonly wakeAt: Time | null;
  /** The identifiers of the jobs to add. */
  readonly jobs: readonly string[];
}

/** What a snapshot needs to know of a write, to follow it or to go back. */
export interface CaseWrite {
  readonly stamp: number;
  readonly rows: StoredRow[];
  /** Undefined if the facts have not changed. */
  readonly facts: { readonly smallBytes: number; readonly parts: FactParts } | undefined;
}

const PLAIN_TABLES = ["processes", "workflows", "dispatches", "deliveries", "alerts"] as const;
const RESULT_INDEX = ROW_PARTS.tasks.insert.record.properties.indexOf("result");

/** The cells of the columns that an entity has and the kernel's row has not. */
type StoreCells<Entity, KernelRow> = Record<
  Exclude<keyof Entity, keyof KernelRow | keyof RowEntity>,
  RecordField
>;

/** Merges the transitions into the records of one write, in which each row appears as it ended up. */
export class CaseWriter {
  readonly write: CaseWrite;
  readonly records: { readonly part: Part; readonly cells: readonly RecordField[] }[] = [];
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
      for (const row of this.lastStates(table)) this.addRow(table, row);
    }
    for (const task of this.lastStates("tasks")) this.addTask(task);
    for (const frame of this.lastStates("frames")) this.addFrame(frame);
    this.addEvents(eventsBefore);
    this.addJobs();
    if (request.entries) this.addEntries(request.entries);
  }

  private addCase(): CaseWrite {
    const {
      tenant,
      snapshot,
      changes,
      now,
      wakeAt,
      release = null,
      tablesStamp = null,
    } = this.request;
    const { id, type, key, version, facts, ledger } = snapshot.state.case;
    const previous = snapshot.stamp;
    const onlyMovesWake = changes.length === 0 && previous !== null;
    const stamp = onlyMovesWake ? previous : newStamp();
    const split =
      previous !== null && facts === snapshot.stored.facts
        ? undefined
        : splitFacts(snapshot.state.case, snapshot.stored, snapshot.factParts);
    this.addRecord(previous === null ? NEW_CASES : OLD_CASES, {
      previousStamp: previous,
      now,
      release,
      tablesStamp,
      tenant,
      id,
      stamp,
      wakeAt,
      version,
      format: onlyMovesWake ? null : CASE_FORMAT,
      type,
      key: JSON.stringify(key),
      facts: split?.text ?? null,
      ledger: JSON.stringify(ledger),
    });
    if (split) this.addFactParts(stamp, split);
    return {
      stamp,
      rows: [],
      facts: split && { smallBytes: split.text.length, parts: split.parts },
    };
  }

  private addFactParts(stamp: number, { written, dropped }: FactsWrite): void {
    const { tenant, snapshot } = this.request;
    const { id: caseId, version } = snapshot.state.case;
    for (const part of written) {
      this.addRecord(NEW_FACT_PARTS, { stamp, tenant, caseId, version, ...part });
    }
    for (const { fact, position } of dropped) {
      this.addRecord(OLD_FACT_PARTS, { stamp, tenant, caseId, fact, position });
    }
  }

  /** An update leaves out what has not changed. `storeCells` are for the columns that `row` lacks. */
  private addRow(
    table: TableName,
    row: Row,
    storeCells?: Record<string, RecordField>,
  ): readonly RecordField[] {
    const before = this.stored(row)?.row;
    const cells = this.keyCells(row);
    for (const column of ROW_TABLES_BY_NAME[table].written) {
      cells.push(
        column.isSelected ? cellOf(column, row, before) : (storeCells?.[column.property] ?? null),
      );
    }
    // Of the rows that have ended, only a message's is written again: when it is redirected.
    const isOld =
      before || (table === "dispatches" && row.id <= this.request.snapshot.stored.ledger.lastId);
    const bytes = this.add(ROW_PARTS[table][isOld ? "update" : "insert"], cells);
    this.write.rows.push({ table, row, bytes, citations: undefined });
    return cells;
  }

  private addTask(task: TaskRow): void {
    const cells = this.addRow("tasks", task, {
      caseType: this.request.snapshot.state.case.type,
      worker: workerOf(task),
      holdsSlot: task.state === "RUNNING" && task.kind === "EXTERNAL",
      rank: rankOf(task),
      overdue: task.endedAt === null && task.detail.overdue === true,
      paused: task.state === "PLANNED" && this.request.snapshot.state.isPaused(task.processId),
    } satisfies StoreCells<TaskEntity, TaskRow>);
    const bytes = String(cells[RESULT_INDEX]).length;
    if (task.live || bytes < CITED_BYTES) return;
    (this.results ??= new Map()).set(task.result, { taskId: task.id, bytes });
  }

  private addFrame(frame: Frame): void {
    const stored = this.stored(frame);
    // A frame that began and ended within this write has been seen by no other process.
    if (!stored && !frame.live) return;
    const { body, results, citations } = frameText(frame, stored?.citations, this.results);
    const era = Math.floor(frame.version / FRAMES_ERA);
    this.addRow("frames", frame, { body, results, era } satisfies StoreCells<FrameEntity, Row>);
    const written = this.write.rows.at(-1) as StoredRow;
    written.citations = citations;
    for (const citation of citations?.values() ?? []) written.bytes += citation.bytes;
  }

  private addEvents(n: number): void {
    const { tenant, snapshot, changes } = this.request;
    const { id, type } = snapshot.state.case;
    const { stamp } = this.write;
    const last = changes.at(-1)?.events.at(-1);
    for (const { events } of changes) {
      for (const event of events) {
        this.addRecord(EVENTS, {
          stamp,
          n: ++n,
          tenant,
          caseId: id,
          caseType: type,
          caseStamp: event === last ? stamp : null,
          kind: event.kind,
          version: event.version,
          at: event.at,
          actor: event.actor && storable(event.actor),
          processId: event.processId,
          process: event.process,
          workflowId: event.workflowId,
          role: event.role,
          taskId: event.taskId,
          data: JSON.stringify(event.data),
        });
      }
    }
  }

  private addJobs(): void {
    const { tenant, snapshot, jobs } = this.request;
    const { type, key } = snapshot.state.case;
    for (const identifier of jobs) {
      const payload = JSON.stringify([tenant, type, key] satisfies CaseJob);
      this.addRecord(JOBS, { stamp: this.write.stamp, identifier, payload });
    }
  }

  private addEntries({ added, removed }: IndexChanges): void {
    const { tenant, snapshot } = this.request;
    const { id: caseId, type } = snapshot.state.case;
    const { stamp } = this.write;
    for (const [part, values] of [
      [NEW_ENTRIES, added],
      [OLD_ENTRIES, removed],
    ] as const) {
      for (const { index: name, value } of values) {
        this.addRecord(part, { stamp, tenant, type, name, value, caseId });
      }
    }
  }

  private addRecord<Property extends string>(
    part: Part<Property>,
    cells: Record<NoInfer<Property>, RecordField>,
  ): void {
    this.add(
      part,
      part.record.properties.map((property) => cells[property]),
    );
  }

  private add(part: Part, cells: readonly RecordField[]): number {
    let bytes = 0;
    for (const cell of cells) bytes += typeof cell === "string" ? cell.length : 8;
    this.records.push({ part, cells });
    this.bytes += bytes;
    return bytes;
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

  /** The stamp, and the columns of `RowEntity` in their order. */
  private keyCells({ id, version, live }: Row): RecordField[] {
    const { tenant, snapshot } = this.request;
    return [this.write.stamp, tenant, id, snapshot.state.case.id, version, live];
  }
}

function cellOf(column: EntityColumn, row: Row, before: Row | undefined): RecordField {
  const property = column.property as keyof Row;
  const value: unknown = row[property];
  const isLeftOut = column.nullable ? value === null : before?.[property] === value;
  if (isLeftOut || value === undefined) return null;
  if (column.type === "json" || column.type === "jsonb") return JSON.stringify(value);
  return typeof value === "string" ? storable(value) : (value as RecordField);
}

function workerOf({ state, kind, detail }: TaskRow): string | null {
  if (state !== "RUNNING" || kind === "EXTERNAL") return null;
  return detail.executions?.at(-1)?.worker ?? null;
}

/** Input with a NUL is refused before it gets here, but recording a failure must never fail. */
function storable(text: string): string {
  return text.includes("\0") ? text.replaceAll("\0", "\uFFFD") : text;
}

export function newStamp(): number {
  return randomInt(2 ** 48 - 1);
}
