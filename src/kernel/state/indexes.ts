import type { Frame, Path, PathEnd } from "../frames.js";
import { hasEnded } from "../frames.js";
import type { TableName, Tables } from "../outcome.js";
import type { DispatchRow, Id, ProcessRow, TaskRow, Time } from "../rows.js";
import { Groups } from "./groups.js";
import { Mailroom } from "./mailroom.js";
import { Ranking, Rankings } from "./ranking.js";

/** How many of a fan's branches have started, by what has become of them. */
export type Tally = Record<PathEnd | "running", number>;

/** What is derived from the live rows, so that no step has to look through them all. */
export class Indexes {
  /** Paths, fans and pending undos, by their parent. */
  readonly children = new Groups<Id>();
  readonly tallies = new Map<Id, Tally>();
  /** Holds by their subject; and those that make an instance HELD, by that instance. */
  readonly holds = new Groups<Id | string>();
  /** Paths that wait for undos, by workflow; albums by key; and `submissions`. */
  readonly named = new Groups<Id | string>();
  /** Open reviews, together where they have one role of one release, and so read the same facts. */
  readonly reviews = new Groups<string>();
  /** By workflow: first the undo that the others wait for, then the last to have succeeded. */
  readonly undos = new Rankings<Id>();
  /** The PLANNED tasks that a worker can run, by `readyKey`. */
  readonly ready = new Rankings<string>();
  readonly relays = new Groups<null>();
  readonly timers = new Ranking();
  /** What is forgotten after a time. Nothing need wake for these. */
  readonly expiries = new Ranking();
  readonly mailroom = new Mailroom();

  /** Either row may be absent. */
  replace<Name extends TableName>(table: Name, before?: Tables[Name], after?: Tables[Name]): void {
    if (table === "frames" && before && after && isSamePath(before as Frame, after as Frame))
      return;
    if (before) this.#set(table, before, false);
    if (after) this.#set(table, after, true);
  }

  #set<Name extends TableName>(table: Name, row: Tables[Name], isPresent: boolean): void {
    if (table === "frames") this.#setFrame(row as Frame, isPresent);
    else if (table === "tasks") this.#setTask(row as TaskRow, isPresent);
    else if (table === "dispatches") this.#setDispatch(row as DispatchRow, isPresent);
    else if (table === "processes") this.#setProcess(row as ProcessRow, isPresent);
  }

  #setTask(task: TaskRow, isPresent: boolean): void {
    if (task.endedAt !== null) return;
    if (task.detail.wakeAt !== undefined) this.#setTimer(task.id, task.detail.wakeAt, isPresent);
    if (task.detail.listens) this.mailroom.setTask(task, isPresent);
    if (task.kind === "REVIEW")
      this.reviews.set(`${task.role}@${task.release}`, task.id, isPresent);
    if (task.state === "PLANNED" && task.kind !== "EXTERNAL") {
      this.ready.set(readyKey(task), task.id, isPresent ? 0 : undefined);
    }
  }

  #setDispatch(dispatch: DispatchRow, isPresent: boolean): void {
    if (dispatch.message === null) return;
    this.mailroom.setKept(dispatch, dispatch.message, isPresent);
    this.expiries.set(dispatch.id, isPresent ? dispatch.detail.keptUntil : undefined);
  }

  #setProcess(process: ProcessRow, isPresent: boolean): void {
    const armed = Object.values(process.progress.alarms).map((alarm) => alarm.at);
    this.#setTimer(process.id, earliest(armed), isPresent);
  }

  #setFrame(frame: Frame, isPresent: boolean): void {
    const { id } = frame;
    switch (frame.kind) {
      case "path":
        return this.#setPath(frame, isPresent);
      case "fan":
        this.children.set(frame.parent, id, isPresent);
        return this.#setTimer(id, frame.kept?.until ?? null, isPresent);
      case "undo": {
        if (frame.status === "pending") return this.children.set(frame.parent, id, isPresent);
        const rank = frame.status === "due" ? -frame.order : -Number.MAX_SAFE_INTEGER;
        return this.undos.set(frame.workflowId, id, isPresent ? rank : undefined);
      }
      case "hold":
        this.holds.set(frame.subject, id, isPresent);
        if (frame.cause.on === "worker") return;
        if (frame.workflowId !== null) this.holds.set(frame.workflowId, id, isPresent);
        return this.holds.set(frame.processId, id, isPresent);
      case "relay":
        return this.relays.set(null, id, isPresent);
      case "submission":
        return this.named.set("submissions", id, isPresent);
      case "album":
        this.named.set(frame.key, id, isPresent);
        if (frame.posts.length > 0) return this.#setTimer(id, frame.until, isPresent);
        return this.expiries.set(id, isPresent ? frame.until : undefined);
    }
  }

  #setPath(path: Path, isPresent: boolean): void {
    this.children.set(path.parent, path.id, isPresent);
    if (path.status === "compensating") this.named.set(path.workflowId, path.id, isPresent);
    if (path.open?.timers.length) {
      this.#setTimer(path.id, earliest(path.open.timers.map((timer) => timer.due)), isPresent);
    }
    if (path.role !== "branch") return;
    const tally = this.tallies.get(path.parent) ?? emptyTally();
    tally[hasEnded(path) ? (path.status as PathEnd) : "running"] += isPresent ? 1 : -1;
    if (started(tally) > 0) this.tallies.set(path.parent, tally);
    else this.tallies.delete(path.parent);
  }

  #setTimer(id: Id, due: Time | null, isPresent: boolean): void {
    if (due !== null) this.timers.set(id, isPresent ? due : undefined);
  }
}

/** Whether a path has only moved on, as it does several times a step, in a way that no index sees. */
function isSamePath(before: Frame, after: Frame): boolean {
  if (before.kind !== "path" || after.kind !== "path") return false;
  const isPlain = ({ status, open }: Path) =>
    status === "ready" || (status === "open" && open!.timers.length === 0);
  return before.parent === after.parent && isPlain(before) && isPlain(after);
}

export function emptyTally(): Tally {
  return { running: 0, succeeded: 0, failed: 0, skipped: 0 };
}

export function started(tally: Tally): number {
  return tally.running + tally.succeeded + tally.failed + tally.skipped;
}

export function readyKey(task: TaskRow): string {
  return `${task.skill}@${task.detail.skillVersion}`;
}

export function earliest(times: readonly (Time | null)[]): Time | null {
  let first: Time | null = null;
  for (const time of times) if (time !== null && (first === null || time < first)) first = time;
  return first;
}
