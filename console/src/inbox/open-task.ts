import { request, type Operation } from "../api/request";
import type { CaseAddress, Evidence, Fields, Json } from "../api/shapes";
import type { Schema } from "../forms/schema";
import { plain } from "../words/format";
import { words } from "./words";

export interface OpenTask {
  readonly id: string;
  readonly step: string;
  readonly skill: string | null;
  readonly state: string;
  readonly input: Json;
  readonly result: Json;
  readonly resultSchema: Schema | null;
  readonly error: string | null;
  readonly assignee: string | null;
  readonly dueAt: string | null;
  readonly endedAt: string | null;
  readonly parentTaskId: string | null;
  readonly evidence: readonly Evidence[];
  readonly review: {
    readonly id: string;
    readonly version: number;
    readonly candidate: Json;
    readonly decision: string | null;
    readonly actor: string | null;
    readonly reason: string | null;
  } | null;
  readonly workflowInstance: {
    readonly id: string;
    readonly workflow: string;
    readonly role: string;
    readonly processInstance: { readonly case: CaseAddress & { readonly facts: Fields } };
  };
}

export const TASK: Operation<{ task: OpenTask | null }> = `query ($id: ID!) {
  task(id: $id) {
    id step skill state input result resultSchema error assignee dueAt endedAt parentTaskId
    evidence { id url mediaType }
    review { id version candidate decision actor reason }
    workflowInstance { id workflow role processInstance { case { type key facts } } }
  }
}`;

const DECIDE = "mutation ($input: DecideReviewInput!) { decideReview(input: $input) { id } }";

export const FINISH = `mutation ($id: ID!, $result: JSON, $evidence: [ID!]) {
  finishTask(id: $id, result: $result, evidence: $evidence) { id }
}`;

export const ASSIGN =
  "mutation ($id: ID!, $assignee: String) { assignTask(id: $id, assignee: $assignee) { id } }";

type Verdict =
  | { decision: "APPROVE" }
  | { decision: "CORRECT"; correction: Json }
  | { decision: "REJECT"; reason: string };

/** `review` is the one that the person looked at, so a change since then is a conflict. */
export function decide(
  review: NonNullable<OpenTask["review"]>,
  verdict: Verdict,
): Promise<unknown> {
  return request(DECIDE, { input: { id: review.id, expectedVersion: review.version, ...verdict } });
}

export function factsOf({ workflowInstance }: OpenTask): Fields {
  return workflowInstance.processInstance.case.facts;
}

/** What is asked of the person, in a few words. */
export function askOf({ step, skill }: Pick<OpenTask, "step" | "skill">): string {
  return skill ? plain(skill) : `${words.review}: ${plain(step).toLowerCase()}`;
}
