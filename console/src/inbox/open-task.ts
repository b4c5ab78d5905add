import { DECIDE_REVIEW, type OpenTask } from "../api/generated";
import { request } from "../api/request";
import type { Fields, Json } from "../api/shapes";
import { plain } from "../words/format";
import { words } from "./words";

type Verdict =
  | { decision: "APPROVE" }
  | { decision: "CORRECT"; correction: Json }
  | { decision: "REJECT"; reason: string };

/** What a decision is about. */
export function viewOf(task: OpenTask) {
  const { version = 0, candidate = null } = task.review ?? {};
  return { version, candidate, facts: factsOf(task), fileCount: task.evidence.length };
}

export type TaskView = ReturnType<typeof viewOf>;

/** A change since the person looked is a conflict. */
export function decide(id: string, seen: TaskView, verdict: Verdict): Promise<unknown> {
  return request(DECIDE_REVIEW, {
    input: { id, expectedVersion: seen.version, ...verdict },
  });
}

export function factsOf({ workflowInstance }: OpenTask): Fields {
  return workflowInstance.processInstance.case.facts;
}

/** What is asked of the person, in a few words. */
export function askOf({ step, skill }: Pick<OpenTask, "step" | "skill">): string {
  return skill ? plain(skill) : `${words.review}: ${plain(step).toLowerCase()}`;
}
