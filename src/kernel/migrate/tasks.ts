import type { Expression } from "../../ir/expression.js";
import type { DoNode, SkillCall, TaskAction } from "../../ir/node.js";
import { stepVersionOf, versionOf } from "../../ir/release.js";
import { Refusal } from "../../values/refusal.js";
import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import { patched } from "../state/patched.js";
import { hashOfValue } from "../state/digest.js";
import type { Undo } from "../frames.js";
import { scopeAt, type PathCursor } from "../paths/cursor.js";
import type { PickSetting } from "../paths/step-kind.js";
import type { TaskRow } from "../rows.js";
import { listen } from "../tasks/listen.js";
import { resultTypeOf, withEvidence } from "../tasks/result.js";
import { reviseReview, versionOfReview } from "../tasks/review-task.js";
import { releaseUnserved, reviseTask, taskAt } from "../tasks/task-row.js";
import { deadlinesOf } from "../transition/timers.js";
import { inputType } from "../transition/definition-types.js";
import { alwaysFits, block, refit, tell, type WorkflowMove } from "./move.js";

/** An open step keeps its task, and with it its token and its start. */
export function moveOpenTask(
  move: WorkflowMove,
  cursor: PathCursor<DoNode>,
  pick: PickSetting,
  { call, candidate }: { call?: TaskAction; candidate?: Expression } = {},
): void {
  const { t } = move;
  const { id, at: node } = cursor.position;
  const old = taskAt(cursor);
  // A held task has ended and never changes. Its follow-up will be of the new version.
  if (old.endedAt !== null || old.detail.doomed) return;
  const timers = old.kind === "SLEEP" ? old.detail.timers : cursor.path.open!.timers;
  const timed = { ...old, detail: { ...old.detail, ...deadlinesOf(timers) } };
  let task = moveTaskRow(move, timed, id, id, call, node.type);

  task = listen(cursor, scopeAt(cursor), task);
  const listens = task.detail.listens?.map((listening, index) => {
    if (listening.thread === undefined) return listening;
    return { ...listening, thread: pick(`thread ${index}`, old.detail.listens?.[index]?.thread) };
  });
  task = reviseTask(t, task, { listens });
  if (task.detail.review)
    moveReview(move, old, task, candidate && (() => scopeAt(cursor).evaluate(candidate)));
}

/** The task of an undo that has started, or the attempt whose result an undo awaits. */
export function moveUndoTask(move: WorkflowMove, undo: Undo): void {
  const task = undo.taskId === undefined ? undefined : move.t.state.tables.tasks.get(undo.taskId);
  if (!task || task.endedAt !== null) return;
  const node = move.newPlan.steps.get(undo.step)!.at as DoNode;
  if (undo.status === "started") moveTaskRow(move, task, undo.step, `${undo.step}.undo`, node.undo);
  else moveTaskRow(move, task, undo.step, undo.step, undefined, node.type);
}

/**
 * A task goes over to the new release unless an attempt is running, which keeps its skill and its
 * rights, or its input does not suit the new skill. Then its result must suit the new step.
 */
function moveTaskRow(
  move: WorkflowMove,
  task: TaskRow,
  step: string,
  name: string,
  call: (SkillCall & Partial<TaskAction>) | undefined,
  resultType?: Type,
): TaskRow {
  const { t, to, newPlan } = move;
  const workflow = newPlan.workflow.name;
  const renamed = { ...task, step: name, detail: { ...task.detail, workflow } };
  const adopted = task.skill === null ? renamed : adopt(move, renamed, call);
  if (adopted) {
    const detail = { ...adopted.detail, stepVersion: stepVersionOf(to, workflow, step) };
    // Its version must not depend on the group that it leaves or joins.
    if (detail.review)
      detail.review = {
        version: versionOfReview(t, task),
        caseVersion: Math.max(detail.review.caseVersion!, t.version - 1),
      };
    const moved = t.put("tasks", {
      ...adopted,
      release: to.number,
      role: newPlan.workflow.owner,
      detail,
    });
    if (task.state === "PLANNED") releaseUnserved(t, task, "CANCELLED");
    return moved;
  }
  const pinned = t.release(task);
  const written = resultTypeOf(pinned, task) ?? VOID;
  if (resultType && !alwaysFits(pinned, written, to, resultType)) {
    block(
      move,
      "RESULT_UNFIT",
      step,
      `it is running ${task.skill}, whose result will not fit the new step`,
    );
  }
  tell(
    move,
    "TASK_KEPT",
    step,
    `its task keeps version ${task.detail.skillVersion} of ${task.skill}`,
  );
  return t.put("tasks", renamed);
}

const VOID: Type = { kind: "Bool" };

/** The task under the new version of its skill, if it can change to that. */
function adopt(
  move: WorkflowMove,
  task: TaskRow,
  call: (SkillCall & Partial<TaskAction>) | undefined,
) {
  const { t, to } = move;
  if (task.state === "RUNNING" || call?.skill !== task.skill) return undefined;
  const pinned = t.release(task);
  const before = pinned.linked.get("skill", call.skill);
  const after = to.linked.get("skill", call.skill);
  if (before.executor !== after.executor) return undefined;
  const isFollowUp = task.kind === "REVIEW";
  const given = isFollowUp ? task.detail.skillInput! : task.input;
  const input = refit({ ...move, from: pinned }, given, inputType(before), inputType(after));
  if (input instanceof Refusal) return undefined;
  const { retry, timeoutMs } = call;
  const executions = task.detail.executions?.map((it) =>
    patched(it, { inputHash: it.inputHash ?? hashOfValue(given) }),
  );
  const skillVersion = versionOf(to, "skill", call.skill);
  const detail = { ...task.detail, skillVersion, retry, timeoutMs, executions };
  return isFollowUp
    ? { ...task, detail: { ...detail, skillInput: input } }
    : { ...task, input, detail };
}

/** A review whose candidate's type has changed shows a new candidate, under a new version. */
function moveReview(
  move: WorkflowMove,
  old: TaskRow,
  task: TaskRow,
  candidate?: () => Value,
): void {
  const { t } = move;
  const [from, to] = [t.release(old), t.release(task)];
  const [written, read] = [resultTypeOf(from, old) ?? VOID, resultTypeOf(to, task) ?? VOID];
  if (alwaysFits(from, written, to, read) && alwaysFits(to, read, from, written)) {
    const isSame =
      JSON.stringify(from.linked.jsonSchema(written)) ===
      JSON.stringify(to.linked.jsonSchema(read));
    if (isSame) return;
  }
  const input = candidate ? candidate() : task.input;
  const evidence = withEvidence(
    task.detail.evidence,
    input === null ? [] : to.linked.evidenceIn(read, input),
  );
  reviseReview(t, { ...task, input, detail: { ...task.detail, evidence } }, "migration");
  tell(
    move,
    "REVIEW_CHANGED",
    task.step,
    "its candidate's type has changed, so it gets a new version",
  );
}
