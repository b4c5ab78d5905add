import { moveOpenTask } from "../migrate/tasks.js";
import type { TaskStep, TaskStepKind } from "../paths/step-kind.js";
import { createTask } from "../tasks/task-row.js";
import { succeed } from "../workflow/end-step.js";
import { cancelTaskStep, openTask, threadSettings } from "./task-step.js";

/** `wait`: ends with the first message that matches. */
export const wait: TaskStepKind<TaskStep<"wait">> = {
  open: (cursor, parent) =>
    openTask(cursor, parent, (site) => createTask(site, { kind: "WAIT", state: "WAITING_INPUT" })),
  wake: { message: succeed },
  cancel: cancelTaskStep,
  settings: threadSettings,
  migrate: moveOpenTask,
};
