import { DECIDE_REVIEW, type OpenTask } from "../api/generated";
import { request } from "../api/request";
import type { Fields, Json } from "../api/shapes";
import { plain } from "../words/format";
import { words } from "./words";

type Verdict =
  | { decision: "APPROVE" }
  | { decision: "CORRECT"; correction: Json }
  | { decision: "REJECT"; reason: string };

/** `review` is the one that the person looked at, so a change since then is a conflict. */
export function decide(
  review: NonNullable<OpenTask["review"]>,
  verdict: Verdict,
): Promise<unknown> {
  return request(DECIDE_REVIEW, {
    input: { id: review.id, expectedVersion: review.version, ...verdict },
  });
}

export function factsOf({ workflowInstance }: OpenTask): Fields {
  return workflowInstance.processInstance.case.facts;
}

/** What is asked of the person, in a few words. */
export function askOf({ step, skill }: Pick<OpenTask, "step" | "skill">): string {
  return skill ? plain(skill) : `${words.review}: ${plain(step).toLowerCase()}`;
}
