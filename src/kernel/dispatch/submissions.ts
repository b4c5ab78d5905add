import { raiseAlert } from "../transition/alerts.js";
import type { Fetched, PostFiles } from "../commands.js";
import type { Submission } from "../frames.js";
import type { DispatchRow } from "../rows.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";
import type { Fields } from "../../values/value.js";
import { route } from "./route.js";

/** Routes a post or an album, unless its photos, or those of one before it, are still to come. */
export function submit(
  t: Transition,
  { posts, submissionId, late }: Pick<Submission, "posts" | "submissionId" | "late">,
): void {
  if (t.state.indexes.named.has("submissions") || lacksPhotos(t, posts)) {
    t.put("frames", { kind: "submission", id: t.newId(), live: true, posts, submissionId, late });
  } else {
    route(t, posts, submissionId, late);
  }
}

/** Gives a post its photos and files, and routes what waited for them. A repeat does nothing. */
export function addPhotos(t: Transition, fetched: Fetched): void {
  const { postId, photos, losses, lostFiles } = fetched;
  const post = t.state.tables.dispatches.get(postId);
  if (!post?.detail.fetching) return;
  const detail = { ...post.detail, fetching: undefined };
  t.put("dispatches", {
    ...post,
    payload: { ...post.payload, photos, ...filesOf(fetched) },
    detail,
  });
  alertLost(t, post, "photo", losses);
  alertLost(t, post, "file", lostFiles);
  for (const id of t.state.indexes.named.list("submissions")) {
    const waiting = t.state.frame("submission", id)!;
    if (lacksPhotos(t, waiting.posts)) return;
    t.drop(waiting);
    route(t, waiting.posts, waiting.submissionId, waiting.late);
  }
}

/** For a post's payload. Each file has a name, even if an empty one. */
export function filesOf({ files, fileNames }: PostFiles): Fields {
  if (!files?.length) return {};
  return { files, fileNames: files.map((_, index) => fileNames?.[index] ?? "") };
}

export function alertLost(
  t: Transition,
  post: Pick<DispatchRow, "payload">,
  what: "photo" | "file",
  losses: readonly string[] = [],
): void {
  const { channel, sender } = post.payload as { channel: string; sender: string };
  for (const why of losses) {
    alertChannel(t, `A ${what} that ${sender} posted to ${channel} could not be fetched: ${why}`);
  }
}

function lacksPhotos(t: Transition, posts: Submission["posts"]): boolean {
  return posts.some((id) => t.state.tables.dispatches.get(id)!.detail.fetching);
}

/** It goes to the owner of the channel's router, if there is one. */
export function alertChannel(t: Transition, text: string): void {
  const { linked } = t.releases.current;
  const role = linked.all("router").find((it) => it.channel === t.state.case.key[0])?.owner ?? null;
  const owner = role && linked.get("role", role).owner;
  raiseAlert(t, { ...NO_SOURCE, role }, text, owner ?? null);
}
