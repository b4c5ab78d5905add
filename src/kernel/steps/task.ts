import { moveOpenTask } from "../migrate/tasks.js";
import type { TaskStep, TaskStepKind } from "../paths/step-kind.js";
import { openSkillTask } from "../tasks/skill-task.js";
import { cancelTaskStep, openTask, threadSettings } from "./task-step.js";

/** `task`: a skill. Its attempts end it, in `commands/attempt.ts`, or a person does. */
export const task: TaskStepKind<TaskStep<"task">> = {
  open: (cursor, parent) =>
    openTask(cursor, parent, (site, scope) =>
      openSkillTask(site, scope, cursor.position.at.action),
    ),
  wake: {},
  cancel: cancelTaskStep,
  settings: threadSettings,
  migrate: (move, cursor, pick) =>
    moveOpenTask(move, cursor, pick, { call: cursor.position.at.action }),
};
