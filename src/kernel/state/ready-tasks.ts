import type { TaskRow } from "../rows.js";
import { IdMap } from "./id-map.js";

/** The ready tasks of one version of one skill. */
export type Queue = IdMap<TaskRow>;

/** The PLANNED tasks that a worker can run. */
export class ReadyTasks {
  /** None is empty. The list is replaced and never changed, so a caller may hold on to it. */
  #queues: readonly Queue[] = [];

  set(task: TaskRow, isPresent: boolean): void {
    const known = this.queueOf(task);
    const queue = known ?? new IdMap();
    queue.set(task.id, isPresent ? task : undefined);
    if (queue.size === 0) this.#queues = this.#queues.filter((other) => other !== queue);
    else if (!known) this.#queues = [...this.#queues, queue];
  }

  /** The one that this task is in, or would be in. */
  queueOf({ skill, detail }: TaskRow): Queue | undefined {
    return this.#queues.find((queue) => {
      const head = queue.oldest()!;
      return head.skill === skill && head.detail.skillVersion === detail.skillVersion;
    });
  }

  /** In order of their oldest tasks. */
  queues(): readonly Queue[] {
    if (this.#queues.length < 2) return this.#queues;
    return this.#queues.toSorted((a, b) => a.oldest()!.id - b.oldest()!.id);
  }
}

/** Names a version of a skill, as the subject of the hold for having no worker. */
export function readyKey(task: TaskRow): string {
  return `${task.skill}@${task.detail.skillVersion}`;
}
