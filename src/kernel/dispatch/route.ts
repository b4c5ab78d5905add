import { msToInstant } from "../../values/instant.js";
import { cleanText } from "../../values/text.js";
import type { Value } from "../../values/value.js";
import { startWorkflow } from "../flow/workflow.js";
import { activeProcess, liveProcess, startProcess } from "../process/instance.js";
import type { CaseAddress, DispatchRow, Id, WorkflowRow } from "../rows.js";
import type { Transition } from "../transition.js";
import { channelThread } from "./address.js";
import { announce, recordDecision } from "./record.js";

type Routing = NonNullable<WorkflowRow["progress"]["routing"]>;

/** Runs the channel's router on one post, or on an album's posts as one. */
export function route(
  t: Transition,
  ids: readonly Id[],
  submissionId: string,
  late: boolean,
): void {
  const release = t.releases.current;
  const [channel, providerThread] = t.state.case.key as [string, string];
  const thread = channelThread(channel, providerThread);
  const routing = { posts: ids, thread };
  const router = release.linked.all("router").find((it) => it.channel === channel);
  if (!router) return settlePosts(t, { ...routing, why: `${channel} has no router` });

  const posts = ids.map((id) => t.state.tables.dispatches.get(id)!.payload);
  const post = {
    text: posts.flatMap(({ text }) => (text === "" ? [] : [text as string])).join("\n"),
    photos: posts.flatMap(({ photos }) => photos as string[]),
    sender: posts[0]!.sender!,
    thread,
    at: msToInstant(Math.floor(ids[0]! / 1000)),
    submissionId,
    late,
  };
  const live = liveProcess(t, router.name);
  const process = (live && activeProcess(t, live.id)) ?? startProcess(t, "router", router.name);
  startWorkflow(t, release, process.id, router.name, { input: { [router.post]: post }, routing });
}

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
  return noteRouting(t, workflowId, ({ ledTo }) => (ledTo === undefined ? first : {})) ?? {};
}

export function endRouting(t: Transition, { progress, reason }: WorkflowRow): void {
  settlePosts(t, { why: reason ?? undefined, ...progress.routing! });
}

function settlePosts(t: Transition, { posts, ledTo, ledToCase, why, model }: Routing): void {
  for (const id of posts) {
    const post = t.state.tables.dispatches.get(id)!;
    const dispatch = { ...post, live: false, detail: { ...post.detail, model, ledTo, ledToCase } };
    if (ledTo === undefined) ignorePost(t, dispatch, why);
    else t.put("dispatches", dispatch);
  }
}

export function ignorePost(t: Transition, post: DispatchRow, why: string | undefined): void {
  const verdict = { kind: "IGNORE", reason: "NO_ROUTE", detail: why } as const;
  announce(t, post)(verdict);
  recordDecision(t, post, verdict, false);
}
