import type { Skill } from "../../ir/definition.js";
import { versionOf } from "../../ir/release.js";
import { lossesOf } from "../../kernel/tasks/lost-attempts.js";
import { type PlannedQuery, type PlannedTask, readPlannedTasks } from "../../store/work/tasks.js";
import type { Services } from "../work/services.js";

export interface ReadyTask extends PlannedTask {
  readonly skill: Skill;
  readonly version: number;
  readonly losses: number;
}

/** A skill's ready tasks in all cases, in the order in which they are to start. */
export async function readReady({ database, deadRows, releases }: Services, query: PlannedQuery) {
  const { except = [], limit: _, ...queue } = query;
  const planned = await deadRows.readQueue(
    JSON.stringify(queue),
    (from) => readPlannedTasks(database, query, from),
    // An id tells when its task was made.
    (tasks) => [...tasks.map(({ id }) => id), ...except].map((id) => id / 1000),
  );
  const ready: ReadyTask[] = [];
  for (const task of planned) {
    const release = await releases.get(query.tenant, task.release);
    const skill = release?.linked.find("skill", query.skill);
    if (!release || !skill) continue;
    const version = versionOf(release, "skill", skill.name);
    ready.push({ skill, version, losses: lossesOf(task), ...task });
  }
  return ready;
}
