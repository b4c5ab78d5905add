import type { CaseEvent } from "../events.js";
import type { Notes } from "./move.js";

/** Tells of an event that follows from a migration in the same transition. */
export function noteEffect(effects: Notes, { kind, data }: CaseEvent): void {
  const end = kind.split("_")[1];
  switch (kind) {
    case "RULE_FIRED":
      return effects.add("RULE_FIRES", data.rule, `The rule ${data.rule} fires at once`);
    case "TASK_CHANGED":
      return effects.add(
        "STEP_CHANGES",
        data.step,
        `The step ${data.step} is ${data.state} at once`,
      );
    case "TIMER_MOVED": {
      const message = `The \`${data.timer}\` of ${data.step} follows the facts to ${data.to ?? "no time"}`;
      return effects.add("TIMER_MOVED", data.step, message);
    }
    case "ALERT_RAISED":
      return effects.add("ALERT_RAISED", null, `An alert is raised at once: ${data.text}`);
    case "WORKFLOW_STARTED":
      return effects.add("WORKFLOW_STARTS", data.workflow, `${data.workflow} starts at once`);
    case "WORKFLOW_COMPLETED":
    case "WORKFLOW_FAILED":
    case "WORKFLOW_CANCELLED":
      return effects.add("WORKFLOW_ENDS", data.workflow, `${data.workflow} is ${end} at once`);
    case "PROCESS_COMPLETED":
    case "PROCESS_FAILED":
    case "PROCESS_CANCELLED":
      return effects.add("PROCESS_ENDS", null, `The process is ${end} at once`);
    default:
      return;
  }
}
