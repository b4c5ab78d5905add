import { cleanText } from "../../values/text.js";
import type { Value } from "../../values/value.js";
import type { CaseAddress, DispatchRow, Id, WorkflowRow } from "../rows.js";
import { Transition } from "../transition/transition.js";
import { announce, recordDecision } from "./record.js";

type Routing = NonNullable<WorkflowRow["progress"]["routing"]>;

function noteRouting(
  t: Transition,
  workflowId: Id,
  change: (routing: Routing) => Partial<Routing>,
) {
  const workflow = t.state.tables.workflows.get(workflowId)!;
  if (!workflow.progress.routing) return undefined;
  const routing = { ...workflow.progress.routing, ...change(workflow.progress.routing) };
  t.put("workflows", { ...workflow, progress: { ...workflow.progress, routing } });
  return routing;
}

export function noteIgnored(t: Transition, workflowId: Id, why: string): void {
  noteRouting(t, workflowId, () => ({ why: cleanText(why) }));
}

/** Does nothing unless the workflow is a router's. */
export function noteModel(t: Transition, workflowId: Id, model: Value): void {
  noteRouting(t, workflowId, () => ({ model }));
}

/** Gives what the message carries from its post. */
export function notePublished(
  t: Transition,
  workflowId: Id,
  messageId: string,
  address: CaseAddress,
): Partial<Routing> {
  const first = { ledTo: messageId, ledToCase: address };
  const noted = noteRouting(t, workflowId, ({ ledTo, alsoLedTo = [] }) =>
    ledTo === undefined ? first : { alsoLedTo: [...alsoLedTo, { ...address, id: messageId }] },
  );
  return noted ?? {};
}

export function endRouting(t: Transition, { progress, reason }: WorkflowRow): void {
  settlePosts(t, { why: reason ?? undefined, ...progress.routing! });
}

export function settlePosts(t: Transition, routing: Routing): void {
  const { posts, ledTo, ledToCase, alsoLedTo, why, model } = routing;
  for (const id of posts) {
    const post = t.state.tables.dispatches.get(id)!;
    const dispatch = {
      ...post,
      live: false,
      detail: { ...post.detail, model, ledTo, ledToCase, alsoLedTo },
    };
    if (ledTo === undefined) ignorePost(t, dispatch, why);
    else t.put("dispatches", dispatch);
  }
}

export function ignorePost(t: Transition, post: DispatchRow, why: string | undefined): void {
  const decision = { kind: "IGNORE", reason: "NO_ROUTE", detail: why } as const;
  announce(t, post)(decision);
  recordDecision(t, post, decision, false);
}
