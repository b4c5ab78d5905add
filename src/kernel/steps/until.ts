import { msToInstant } from "../../values/instant.js";
import { moveOpenTask } from "../migrate/tasks.js";
import { scopeAt } from "../paths/cursor.js";
import type { TaskStep, TaskStepKind } from "../paths/step-kind.js";
import { createTask, taskAt } from "../tasks/task-row.js";
import { succeed } from "../workflow/end-step.js";
import { cancelTaskStep, openTask } from "./task-step.js";

/** `wait … until`: ends as soon as its condition over the facts holds. */
export const until: TaskStepKind<TaskStep<"until">> = {
  open(cursor, parent) {
    cursor.t.agenda.add({ do: "follow", id: cursor.path.id });
    return openTask(cursor, parent, (site) =>
      createTask(site, { kind: "WAIT", state: "WAITING_INPUT" }),
    );
  },
  wake: {
    facts(cursor) {
      const { t, position } = cursor;
      const task = taskAt(cursor);
      if (task.endedAt !== null) return;
      const mark = t.mark();
      // It is tried after every change, so the decisions within it are audited only if it holds.
      if (!scopeAt(cursor).evaluate(position.at.action.condition)) return t.rollBack(mark);
      succeed(t, task, msToInstant(t.now));
    },
  },
  cancel: cancelTaskStep,
  settings: () => ({}),
  migrate: moveOpenTask,
};
