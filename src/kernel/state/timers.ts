import type { Album, Fan, Frame, Path, Ticker } from "../frames.js";
import type { TableName } from "../outcome.js";
import type { Id, ProcessRow, Row, TaskRow, Time } from "../rows.js";
import { first, insert, remove, type Tree } from "./tree.js";

/**
 * Each purpose of a timer, and the kind of row that owns such a timer. The owner stores it in its
 * list of `timers`, so a timer costs no row of its own and ends with its owner.
 */
export interface TimerOwners {
  /** The clauses of an open step, in written order. */
  after: Path;
  remind: Path;
  every: Path;
  due: Path;
  /** The `after` that still ends the branches which a join has kept. */
  keptBranches: Fan;
  sleep: TaskRow;
  /** The timeout of a running attempt, or the end of its lease. */
  attempt: TaskRow;
  /** The end of the wait between two attempts. */
  retry: TaskRow;
  humanTimeout: TaskRow;
  /** The end of the time in which more photos may join. */
  album: Album;
  atRule: ProcessRow;
  tick: Ticker;
}

export type TimerPurpose = keyof TimerOwners;

export interface Timer {
  readonly purpose: TimerPurpose;
  /** Null while its expression has no value. */
  readonly due: Time | null;
  /** It does not fire, whatever its time. */
  readonly suspended?: true;
  readonly hasFired?: true;
  /** An operator has given it its time, which nothing else changes. */
  readonly fixed?: true;
  /** For one that a workflow wrote: its `now`, from which a duration counts. */
  readonly since?: Time;
  /** For `remind every`. */
  readonly period?: number;
  /** For a `remind every` in working time: its calendar, and when it last fired. */
  readonly calendar?: string;
  readonly firedAt?: Time;
  /** The `at` rule, or the step whose `after` ends kept branches. */
  readonly name?: string;
  /** The instants for which an `at` rule has fired, should its value go back to one. */
  readonly firedFor?: readonly Time[];
}

export interface ArmedTimer {
  readonly owner: Id;
  readonly due: Time;
  readonly timer: Timer;
}

/** The first timer of each owner, in order of time and then oldest owner first. */
export class TimerQueue {
  #tree: Tree<Time, Timer>;

  replace(owner: Id, before?: readonly Timer[], after?: readonly Timer[]): void {
    if (before === after) return;
    const [gone, added] = [firstArmed(before), firstArmed(after)];
    if (gone) this.#tree = remove(this.#tree, gone.due!, owner);
    if (added) this.#tree = insert(this.#tree, added.due!, owner, added);
  }

  first(): ArmedTimer | undefined {
    const node = first(this.#tree);
    return node && { owner: node.id, due: node.key, timer: node.item };
  }
}

function firstArmed(timers: readonly Timer[] = []): Timer | undefined {
  let earliest: Timer | undefined;
  for (const timer of timers) {
    if (timer.due !== null && !timer.suspended && timer.due < (earliest?.due ?? Infinity)) {
      earliest = timer;
    }
  }
  return earliest;
}

export function timersOf(table: TableName, row: Row | undefined): readonly Timer[] | undefined {
  if (!row) return undefined;
  if (table === "tasks") return (row as TaskRow).detail.timers;
  if (table === "processes") return (row as ProcessRow).progress.timers;
  if (table !== "frames") return undefined;
  const frame = row as Frame;
  if (frame.kind === "path") return frame.open?.timers;
  if (frame.kind === "fan") return frame.kept?.timers;
  if (frame.kind === "ticker") return [frame.timer];
  return frame.kind === "album" ? frame.timers : undefined;
}
