import type { PastTask } from "../commands.js";
import type { EventData } from "../events.js";

export interface StoredTask extends PastTask {
  readonly workflow: string;
  /** That of the case when it was last written. */
  readonly version: number;
}

/** What a migration renamed, and the version of the case in which it did. */
export interface Renaming extends Pick<EventData["PROCESS_MIGRATED"], "renames"> {
  readonly version: number;
}

/** A migration leaves the tasks that have ended as they are, and a rewind needs today's names. */
export function underPresentNames(
  tasks: readonly StoredTask[],
  renamings: readonly Renaming[],
): PastTask[] {
  return tasks.map((task) => renamings.reduce(renamed, task));
}

function renamed(task: StoredTask, { version, renames }: Renaming): StoredTask {
  if (task.version >= version) return task;
  const newName = (old: string) => renames.find(({ from }) => from === old)?.to;
  const step = newName(`${task.workflow}.${task.step}`)?.replace(/^[^.]*\./, "") ?? task.step;
  return { ...task, step, workflow: newName(task.workflow) ?? task.workflow };
}
