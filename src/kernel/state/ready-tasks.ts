import type { TaskRow } from "../rows.js";
import { first, insert, remove, type Tree } from "./tree.js";

/** A lower rank goes first. It is the negative of the priority, so that rank and id sort one way. */
export function rankOf({ detail, endedAt }: Pick<TaskRow, "detail" | "endedAt">): number {
  return detail.priority && endedAt === null ? -detail.priority : 0;
}

/** The highest priority first, and the oldest among equals. */
export function byUrgency(a: TaskRow, b: TaskRow): number {
  return rankOf(a) - rankOf(b) || a.id - b.id;
}

/** The ready tasks of one version of one skill, by urgency. */
export class Queue {
  size = 0;
  #tree: Tree<number, TaskRow>;

  /** A task is taken out as it was put in, before it is put in again. */
  set(task: TaskRow, isPresent: boolean): void {
    const [tree, rank] = [this.#tree, rankOf(task)];
    this.#tree = isPresent ? insert(tree, rank, task.id, task) : remove(tree, rank, task.id);
    this.size += isPresent ? 1 : -1;
  }

  first(): TaskRow | undefined {
    return first(this.#tree)?.item;
  }
}

/** The PLANNED tasks that a worker can run. */
export class ReadyTasks {
  /** None is empty. The list is replaced and never changed, so a caller may hold on to it. */
  #queues: readonly Queue[] = [];

  set(task: TaskRow, isPresent: boolean): void {
    const known = this.queueOf(task);
    const queue = known ?? new Queue();
    queue.set(task, isPresent);
    if (queue.size === 0) this.#queues = this.#queues.filter((other) => other !== queue);
    else if (!known) this.#queues = [...this.#queues, queue];
  }

  /** The one that this task is in, or would be in. */
  queueOf({ skill, detail }: TaskRow): Queue | undefined {
    return this.#queues.find((queue) => {
      const head = queue.first()!;
      return head.skill === skill && head.detail.skillVersion === detail.skillVersion;
    });
  }

  /** In order of their first tasks. */
  queues(): readonly Queue[] {
    if (this.#queues.length < 2) return this.#queues;
    return this.#queues.toSorted((a, b) => byUrgency(a.first()!, b.first()!));
  }
}

/** Names a version of a skill, as the subject of the hold for having no worker. */
export function readyKey(task: TaskRow): string {
  return `${task.skill}@${task.detail.skillVersion}`;
}
