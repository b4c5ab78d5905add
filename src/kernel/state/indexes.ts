import type { Frame, Path, PathEnd, Undo } from "../frames.js";
import type { TableName, Tables } from "../outcome.js";
import type { DispatchRow, Id, TaskRow, Time, WorkflowRow } from "../rows.js";
import { IdIndex } from "./id-index.js";
import { IdMap } from "./id-map.js";
import { Listeners } from "./listeners.js";
import { ReadyTasks } from "./ready-tasks.js";
import { reviewGroup } from "./review-version.js";
import { TimerQueue, timersOf } from "./timers.js";

/** How many of a fan's branches have started, by what has become of them. */
export type BranchCounts = Record<PathEnd | "running", number>;

/** What is derived from the live rows, so that no step has to look through them all. */
export class Indexes {
  /** Paths, fans and pending undos, by their parent. */
  readonly children = new IdIndex<Id>();
  readonly branchCounts = new IdMap<BranchCounts>();
  /** Holds by their subject; and those that make an instance HELD, by that instance. */
  readonly holds = new IdIndex<Id | string>();
  /**
   * Paths that wait for undos, by workflow; attachments by task; albums by key; `submissions`;
   * `relays`; the `ticker`.
   */
  readonly named = new IdIndex<Id | string>();
  /** Open reviews, by `reviewGroup`. */
  readonly reviews = new IdIndex<string>();
  /** These two leave out what waits for a paused process instance. */
  ready = new ReadyTasks();
  timers = new TimerQueue();
  /** The process instances that are paused, and their workflow instances. */
  #paused: Set<Id> | undefined;
  /** Paths with an open step, and fans that have kept branches, by each fact that they follow. */
  readonly followers = new IdIndex<string>();
  /** What is forgotten after a time. Nothing need wake for these. */
  readonly expiries = new IdIndex<Time>();
  readonly listeners: Listeners;
  /** By workflow, the undos that are no longer pending. */
  readonly #undos = new IdMap<IdIndex<number>>();

  constructor(dispatches: IdMap<DispatchRow>) {
    this.listeners = new Listeners(dispatches);
  }

  /** The undo that a workflow's others wait for, or else that of the last step to succeed. */
  nextUndo(workflowId: Id): Id | undefined {
    return this.#undos.get(workflowId)?.first()?.id;
  }

  /** Either row may be absent. */
  replace<Name extends TableName>(table: Name, before?: Tables[Name], after?: Tables[Name]): void {
    if (table === "workflows" && after) this.#notePause(after as WorkflowRow);
    this.timers.replace(
      (before ?? after)?.id ?? 0,
      this.#runningTimers(table, before),
      this.#runningTimers(table, after),
    );
    if (table === "frames" && before && after && (before as Frame).kind === "path") {
      this.#movePath(before as Path, after as Path);
    } else {
      if (before) this.#set(table, before, false);
      if (after) this.#set(table, after, true);
    }
  }

  isPaused(id: Id): boolean {
    return this.#paused?.has(id) ?? false;
  }

  /** To be called when a process instance has been paused or unpaused. */
  followPauses(tables: { readonly [Name in TableName]: IdMap<Tables[Name]> }): void {
    const paused = tables.processes.values().filter((process) => process.paused);
    this.#paused = paused.length > 0 ? new Set(paused.map(({ id }) => id)) : undefined;
    for (const workflow of tables.workflows.values()) this.#notePause(workflow);
    this.timers = new TimerQueue();
    for (const table of ["processes", "tasks", "frames"] as const) {
      for (const row of tables[table].values()) {
        this.timers.replace(row.id, undefined, this.#runningTimers(table, row));
      }
    }
    this.ready = new ReadyTasks();
    for (const task of tables.tasks.values()) this.#setReady(task, true);
  }

  #notePause({ id, processId }: WorkflowRow): void {
    if (this.isPaused(processId)) this.#paused!.add(id);
  }

  /** An attempt that is under way still has its timeout while its instance is paused. */
  #runningTimers(table: TableName, row: Tables[TableName] | undefined) {
    const timers = timersOf(table, row);
    if (!this.#paused || !row || timers?.[0]?.purpose === "attempt") return timers;
    return this.isPaused(("workflowId" in row && row.workflowId) || row.id) ? undefined : timers;
  }

  #setReady(task: TaskRow, isPresent: boolean): void {
    if (task.state !== "PLANNED" || task.kind === "EXTERNAL") return;
    if (!this.isPaused(task.processId)) this.ready.set(task, isPresent);
  }

  #set<Name extends TableName>(table: Name, row: Tables[Name], isPresent: boolean): void {
    if (table === "frames") this.#setFrame(row as Frame, isPresent);
    else if (table === "tasks") this.#setTask(row as TaskRow, isPresent);
    else if (table === "dispatches") this.#setDispatch(row as DispatchRow, isPresent);
  }

  #setTask(task: TaskRow, isPresent: boolean): void {
    if (task.endedAt !== null) return;
    if (task.detail.listens) this.listeners.setTask(task, isPresent);
    if (task.kind === "REVIEW") this.reviews.set(reviewGroup(task), task.id, isPresent);
    this.#setReady(task, isPresent);
  }

  #setDispatch(dispatch: DispatchRow, isPresent: boolean): void {
    if (dispatch.message === null) return;
    const { keptUntil } = dispatch.detail;
    this.listeners.setKept(dispatch, isPresent);
    if (keptUntil !== undefined) this.expiries.set(keptUntil, dispatch.id, isPresent);
  }

  #setFrame(frame: Frame, isPresent: boolean): void {
    const { id } = frame;
    switch (frame.kind) {
      case "path":
        return isPresent ? this.#movePath(undefined, frame) : this.#movePath(frame, undefined);
      case "fan":
        this.#setFollower(id, frame.kept?.follows, isPresent);
        return this.children.set(frame.parent, id, isPresent);
      case "undo":
        return this.#setUndo(frame, isPresent);
      case "hold":
        this.holds.set(frame.subject, id, isPresent);
        if (frame.cause.on === "worker") return;
        if (frame.workflowId !== null) this.holds.set(frame.workflowId, id, isPresent);
        return this.holds.set(frame.processId, id, isPresent);
      case "relay":
      case "forward":
        return this.named.set("relays", id, isPresent);
      case "attachments":
        return this.named.set(frame.taskId, id, isPresent);
      case "ticker":
        return this.named.set("ticker", id, isPresent);
      case "submission":
        return this.named.set("submissions", id, isPresent);
      case "album":
        if (frame.forgetAt !== undefined) this.expiries.set(frame.forgetAt, id, isPresent);
        return this.named.set(frame.key, id, isPresent);
      default:
        return frame satisfies never;
    }
  }

  /** A path is written several times a step, and mostly in ways that no index sees. */
  #movePath(before: Path | undefined, after: Path | undefined): void {
    const { id } = (before ?? after)!;
    this.children.move(id, before?.parent ?? null, after?.parent ?? null);
    this.named.move(id, compensatingIn(before), compensatingIn(after));
    if (before?.open?.follows !== after?.open?.follows) {
      this.#setFollower(id, before?.open?.follows, false);
      this.#setFollower(id, after?.open?.follows, true);
    }
    if (after?.role === "branch") this.#count(after, 1);
    if (before?.role === "branch") this.#count(before, -1);
  }

  #setFollower(id: Id, facts: readonly string[] | undefined, isPresent: boolean): void {
    for (const fact of facts ?? []) this.followers.set(fact, id, isPresent);
  }

  #count(branch: Path, change: number): void {
    let counts = this.branchCounts.get(branch.parent);
    if (!counts) this.branchCounts.set(branch.parent, (counts = noBranches()));
    if (hasEnded(branch)) counts[branch.status as PathEnd] += change;
    else counts.running += change;
    if (countStarted(counts) === 0) this.branchCounts.set(branch.parent, undefined);
  }

  #setUndo({ id, workflowId, parent, status, order }: Undo, isPresent: boolean): void {
    if (status === "pending") return this.children.set(parent, id, isPresent);
    const undos = this.#undos.get(workflowId) ?? new IdIndex();
    undos.set(status === "due" ? -order : -Number.MAX_SAFE_INTEGER, id, isPresent);
    this.#undos.set(workflowId, undos.first() && undos);
  }
}

function compensatingIn(path: Path | undefined): Id | null {
  return path?.status === "compensating" ? path.workflowId : null;
}

export function noBranches(): BranchCounts {
  return { running: 0, succeeded: 0, failed: 0, skipped: 0 };
}

export function countStarted(counts: BranchCounts): number {
  return counts.running + counts.succeeded + counts.failed + counts.skipped;
}

export function hasEnded(path: Path): boolean {
  return path.status === "succeeded" || path.status === "failed" || path.status === "skipped";
}
