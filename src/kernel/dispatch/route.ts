import { msToInstant } from "../../values/instant.js";
import { settlePosts } from "../messages/routing.js";
import { startProcess } from "../process/instance.js";
import type { Id } from "../rows.js";
import { activeProcess, liveProcess } from "../transition/instances.js";
import type { Transition } from "../transition/transition.js";
import { startWorkflow } from "../workflow/workflow.js";
import { channelThread } from "../messages/address.js";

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
    files: posts.flatMap(({ files = [] }) => files as string[]),
    fileNames: posts.flatMap(({ fileNames = [] }) => fileNames as string[]),
    subject: posts[0]!.subject ?? "",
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
