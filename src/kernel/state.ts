import type { Frame, Relay } from "./frames.js";
import type { RowLists, TableName, Tables } from "./outcome.js";
import type { CaseAddress, CaseRow, Id, TaskRow, Time } from "./rows.js";
import { Indexes } from "./state/indexes.js";

export const TABLE_NAMES = [
  ...(["processes", "workflows", "tasks", "dispatches"] as const),
  ...(["deliveries", "alerts", "frames"] as const),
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
  readonly tables: { readonly [Name in TableName]: Map<Id, Tables[Name]> } = {
    processes: new Map(),
    workflows: new Map(),
    tasks: new Map(),
    dispatches: new Map(),
    deliveries: new Map(),
    alerts: new Map(),
    frames: new Map(),
  };
  readonly indexes = new Indexes();
  /** If it was loaded with only the oldest of its kept messages, the last of those. */
  keptUpTo: Id | undefined;
  /** How many live rows pin each release. */
  readonly #pins = new Map<number, number>();

  private constructor(row: CaseRow) {
    this.case = row;
  }

  /** A case that has had no transition yet. */
  static empty({ type, key }: CaseAddress): CaseState {
    const ledger = { at: 0, lastId: 0, salt: "", release: 0, begun: [], changed: {} };
    const row = { id: 0, type, key, version: 0, facts: {}, ledger: { ...ledger, instances: {} } };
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
    const rows: Map<Id, Tables[Name]> = this.tables[table];
    const previous = rows.get(id);
    const next = row?.live ? row : undefined;
    if (next) rows.set(id, next);
    else rows.delete(id);
    this.indexes.replace(table, previous, next);
    if (table !== "frames") {
      this.#pin(next, 1);
      this.#pin(previous, -1);
    }
    return previous;
  }

  #pin(row: Tables[TableName] | undefined, change: number): void {
    if (!row || !("release" in row)) return;
    const pins = (this.#pins.get(row.release) ?? 0) + change;
    if (pins > 0) this.#pins.set(row.release, pins);
    else this.#pins.delete(row.release);
  }

  /** To be called before looking among the kept messages. */
  requireKept(): void {
    if (this.keptUpTo !== undefined) throw new KeptNotLoaded();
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

  get size(): number {
    return TABLE_NAMES.reduce((size, table) => size + this.tables[table].size, 0);
  }

  releases(): number[] {
    return [...this.#pins.keys()];
  }

  /** When it next needs a `wake`, apart from ready tasks and relays. */
  get dueAt(): Time | null {
    if (this.case.ledger.backlog) return this.case.ledger.at;
    return this.indexes.timers.first()?.rank ?? null;
  }

  readySkills(): ReadySkill[] {
    return this.indexes.ready.heads().map(({ id, size }) => {
      const { skill, release, detail } = this.tables.tasks.get(id)!;
      return { skill: skill!, skillVersion: detail.skillVersion!, release, count: size };
    });
  }

  running(): TaskRow[] {
    return byAge(this.tables.tasks.values()).filter((task) => task.state === "RUNNING");
  }

  relays(limit: number): Relay[] {
    const ids = this.indexes.relays.list(null).slice(0, limit);
    return ids.map((id) => this.frame("relay", id)!);
  }
}

export function byAge<Item extends { readonly id: Id }>(rows: Iterable<Item>): Item[] {
  return [...rows].sort((a, b) => a.id - b.id);
}
