import { equal } from "../../values/equal.js";
import { Refusal } from "../../values/refusal.js";
import { isStorable, normalText } from "../../values/text.js";
import type { Fields } from "../../values/value.js";
import type { OperatorCommand } from "../commands.js";
import { checkCaseRules } from "../transition/case-rules.js";
import { writeFacts } from "../transition/facts.js";
import type { Answer } from "../outcome.js";
import { rootOf, runOf } from "../paths/cursor.js";
import { endProcess } from "../process/instance.js";
import { dismissFailures, resumeProcess } from "../process/resume.js";
import type { Id, ProcessRow, WorkflowRow } from "../rows.js";
import { fireByHand } from "../schedules/fire-tick.js";
import { resolveAlert } from "../transition/alerts.js";
import { workflowsOf } from "../transition/instances.js";
import { processSource } from "../transition/source.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";
import { cancelWorkflow } from "../workflow/workflow.js";
import { moveDeadline } from "./move-timer.js";
import { setProcessPaused, setSchedulePaused } from "./pause.js";
import { cancelTask, retryTask } from "./people.js";
import { redirect } from "./redirect.js";
import { rewind } from "./rewind.js";
import { skipStep } from "./skip-step.js";

/** A command that would change nothing is refused, so that it cannot be taken for one that worked. */
export function operate(t: Transition, command: OperatorCommand): Answer {
  const { reason } = command;
  checkReason(reason);
  switch (command.kind) {
    case "retryTask":
      return { task: retryTask(t, command.taskId, reason) };
    case "cancelTask":
      return { task: cancelTask(t, command.taskId, reason) };
    case "moveTimer":
      return { task: moveDeadline(t, command.taskId, command.to, reason) };
    case "skipStep":
      return { task: skipStep(t, command.taskId, command.result, reason) };
    case "rewind":
      return { rewind: rewind(t, command) };
    case "redirectMessage":
      redirect(t, command);
      return {};
    case "dismissFailures":
      dismissFailures(t, liveInstance(t, command.processId), command.alertIds, reason);
      return {};
    case "cancelWorkflow": {
      const workflow = t.state.tables.workflows.get(command.workflowId);
      if (!workflow) throw new Refusal("CONFLICT", "The workflow instance has already ended");
      if (!canCancel(t, workflow))
        throw new Refusal("CONFLICT", "The workflow instance is already ending");
      cancelWorkflow(t, workflow.id, reason);
      return {};
    }
    case "cancelProcess":
      cancelProcess(t, liveInstance(t, command.processId), reason, command.force);
      return {};
    case "pauseProcess":
    case "unpauseProcess":
      setProcessPaused(
        t,
        liveInstance(t, command.processId),
        command.kind === "pauseProcess",
        reason,
      );
      return {};
    case "pauseSchedule":
    case "unpauseSchedule":
      setSchedulePaused(t, command.kind === "pauseSchedule", reason);
      return {};
    case "resumeProcess":
      resumeProcess(t, liveInstance(t, command.processId), reason);
      return {};
    case "correctFacts":
      correctFacts(t, command.facts, command.expectedVersion, reason);
      return {};
    case "fireSchedule":
      fireByHand(t, reason, command.tick);
      return {};
    case "resolveAlert":
      if (!t.state.tables.alerts.has(command.alertId)) {
        throw new Refusal("CONFLICT", "The alert is already resolved");
      }
      resolveAlert(t, command.alertId, reason);
      return {};
  }
}

export function checkReason(reason: string): void {
  if (reason.trim() !== "" && isStorable(reason)) return;
  const message = "reason: the audit needs one, in text with no NUL or half of a surrogate pair";
  throw new Refusal("BAD_USER_INPUT", message, ["reason"]);
}

function liveInstance(t: Transition, id: Id): ProcessRow {
  const process = t.state.tables.processes.get(id);
  if (!process) throw new Refusal("CONFLICT", "The process instance has already ended");
  return process;
}

/** One whose end is decided can still lose the branches that it kept. */
function canCancel(t: Transition, workflow: WorkflowRow): boolean {
  if (!workflow.progress.ending) return true;
  return t.state.children(rootOf(runOf(t, workflow.id)).id).some((child) => child.kind === "fan");
}

function cancelProcess(t: Transition, process: ProcessRow, reason: string, force: boolean): void {
  if (
    process.progress.ending &&
    !force &&
    !workflowsOf(t, process.id).some((it) => canCancel(t, it))
  ) {
    const message = "The process instance is already ending; `force` skips what is left to undo";
    throw new Refusal("CONFLICT", message);
  }
  if (force) t.emit("PROCESS_ENDING", processSource(process), { reason, force });
  endProcess(t, process.id, "CANCELLED", reason, { force });
}

function correctFacts(t: Transition, raw: unknown, expectedVersion: number, reason: string): void {
  const { type, version, facts: stored } = t.state.case;
  const release = t.releases.current;
  const caseType = release.linked.find("case", type);
  if (!caseType || version === 0) throw new Refusal("NOT_FOUND", "There is no such case");
  if (version !== expectedVersion) {
    throw new Refusal(
      "CONFLICT",
      `The case has changed: it is at version ${version}, not ${expectedVersion}`,
    );
  }
  // Decoding as a record of the fields given, or of all if one is unknown, names the field at fault.
  const names =
    typeof raw === "object" && raw !== null ? Object.keys(raw).map((name) => normalText(name)) : [];
  const given = caseType.fields.filter(({ name }) => names.includes(name));
  const optional = caseType.fields.map((field) => ({ ...field, default: null }));
  const fields = given.length === names.length ? given : optional;
  const facts = release.linked.decode({ kind: "struct", fields }, raw, t.now) as Fields;
  const moved = caseType.key.find(
    (name) => names.includes(name) && !equal(facts[name]!, stored[name]!),
  );
  if (moved) throw new Refusal("BAD_USER_INPUT", `${moved}: a case's key cannot change`, [moved]);
  writeFacts(t, release, facts, NO_SOURCE, { reason });
  checkCaseRules(t, release);
}
