import type { Forward, Frame, Relay } from "../frames.js";
import type { RowLists, TableName, Tables } from "../outcome.js";
import type { CaseAddress, CaseRow, Id, TaskRow, Time } from "../rows.js";
import { IdMap } from "./id-map.js";
import { Indexes } from "./indexes.js";
import { growthOf, LEAST_ROW_BYTES } from "./row-size.js";

export const TABLE_NAMES = [
  "processes",
  "workflows",
  "tasks",
  "dispatches",
  "deliveries",
  "alerts",
  "frames",
] satisfies TableName[];

export interface ReadySkill {
  readonly skill: string;
  readonly skillVersion: number;
  readonly release: number;
  readonly count: number;
}

/** A transition has come to need kept messages that were left in the store. */
export class KeptNotLoaded extends Error {}

/** One case's live rows. A transition changes it in place, so a step costs the same at any size. */
export class CaseState {
  case: CaseRow;
  readonly tables: { readonly [Name in TableName]: IdMap<Tables[Name]> } = {
    processes: new IdMap(),
    workflows: new IdMap(),
    tasks: new IdMap(),
    dispatches: new IdMap(),
    deliveries: new IdMap(),
    alerts: new IdMap(),
    frames: new IdMap(),
  };
  readonly indexes = new Indexes(this.tables.dispatches);
  /** If it was loaded with only the oldest of its kept messages, the last of those. */
  keptUpTo: Id | undefined;
  /** If the others are too many to load: the names of the messages among them. */
  keptOutOfReach: readonly string[] | undefined;
  /** The sum of the sizes of the live rows, apart from kept messages. */
  rowBytes = 0;
  /** How many live rows pin each release. */
  readonly #pins = new IdMap<number>();

  private constructor(row: CaseRow) {
    this.case = row;
  }

  /** A case that has had no transition yet. */
  static empty({ type, key }: CaseAddress): CaseState {
    const ledger = {
      at: 0,
      lastId: 0,
      salt: "",
      release: 0,
      begun: [],
      changed: {},
      instances: {},
    };
    const row = { id: 0, type, key, version: 0, facts: {}, ledger };
    return new CaseState(row);
  }

  static load(row: CaseRow, rows: RowLists): CaseState {
    const state = new CaseState(row);
    state.absorb(row, rows);
    return state;
  }

  /** Catches up with the rows that were written since this state's version. */
  absorb(row: CaseRow, rows: RowLists): void {
    this.case = row;
    for (const table of TABLE_NAMES) {
      for (const changed of rows[table]) this.replace(table, changed.id, changed);
    }
  }

  /** Gives back the row that was there. One that is not live, or none, only takes that out. */
  replace<Name extends TableName>(
    table: Name,
    id: Id,
    row: Tables[Name] | undefined,
  ): Tables[Name] | undefined {
    const rows: IdMap<Tables[Name]> = this.tables[table];
    const next = row?.live ? row : undefined;
    const previous = rows.set(id, next);
    this.indexes.replace(table, previous, next);
    if (table === "processes" && this.isPaused(id) !== this.indexes.isPaused(id)) {
      this.indexes.followPauses(this.tables);
    }
    this.rowBytes += growthOf(table, previous, next);
    if (table !== "frames") this.#repin(releaseOf(previous), releaseOf(next));
    return previous;
  }

  #repin(from: number | undefined, to: number | undefined): void {
    if (from === to) return;
    if (from !== undefined) this.#pins.set(from, this.#pins.get(from)! - 1 || undefined);
    if (to !== undefined) this.#pins.set(to, (this.#pins.get(to) ?? 0) + 1);
  }

  /** To be called before looking among the kept messages. */
  requireKept(): void {
    if (this.keptUpTo !== undefined && !this.keptOutOfReach) throw new KeptNotLoaded();
  }

  frame<Kind extends Frame["kind"]>(
    kind: Kind,
    id: Id,
  ): Extract<Frame, { kind: Kind }> | undefined {
    const frame = this.tables.frames.get(id);
    return frame?.kind === kind ? (frame as Extract<Frame, { kind: Kind }>) : undefined;
  }

  /** The paths, fans and pending undos directly under a workflow or a frame, oldest first. */
  children(id: Id): Frame[] {
    return this.indexes.children.list(id).map((child) => this.tables.frames.get(child)!);
  }

  /** What is compared with `caseBytes`. */
  get bytes(): number {
    const { tasks, frames } = this.tables;
    return Math.max(this.rowBytes, (tasks.size + frames.size) * LEAST_ROW_BYTES);
  }

  get size(): number {
    return TABLE_NAMES.reduce((size, table) => size + this.tables[table].size, 0);
  }

  releases(): number[] {
    return this.#pins.keys();
  }

  /** When it next needs a `wake`, apart from ready tasks and relays. */
  get dueAt(): Time | null {
    const { backlog, arriving, at } = this.case.ledger;
    if (backlog || arriving) return at;
    return this.indexes.timers.first()?.due ?? null;
  }

  readySkills(): ReadySkill[] {
    const queues = this.indexes.ready.queues().filter((queue) => this.mayStart(queue.first()!));
    return queues.map((queue) => {
      const { skill, release, detail } = queue.first()!;
      return { skill: skill!, skillVersion: detail.skillVersion!, release, count: queue.size };
    });
  }

  isPaused(processId: Id): boolean {
    return Boolean(this.tables.processes.get(processId)?.paused);
  }

  /** A case that is far past its limit starts only what it needs in order to end. */
  mayStart({ detail, processId }: TaskRow): boolean {
    if (this.indexes.isPaused(processId)) return false;
    return !this.case.ledger.overfull || detail.undoId !== undefined || detail.doomed !== undefined;
  }

  running(): TaskRow[] {
    return this.tables.tasks.values().filter((task) => task.state === "RUNNING");
  }

  /** What it has to send to other cases, oldest first. */
  relays(limit: number): (Relay | Forward)[] {
    const ids = this.indexes.named.list("relays", limit);
    return ids.map((id) => this.tables.frames.get(id) as Relay | Forward);
  }
}

function releaseOf(row: Tables[TableName] | undefined): number | undefined {
  return row && "release" in row ? row.release : undefined;
}

export function byAge<Item extends { readonly id: Id }>(rows: Iterable<Item>): Item[] {
  return [...rows].sort((a, b) => a.id - b.id);
}
