import type { Post } from "../commands.js";
import { derive } from "../state/digest.js";
import type { Album } from "../frames.js";
import { firstAnswer } from "../messages/record.js";
import { ignorePost } from "../messages/routing.js";
import type { Answer } from "../outcome.js";
import type { Id } from "../rows.js";
import { timerFor } from "../transition/timers.js";
import { requireRoomForMessage } from "../transition/full-case.js";
import type { Transition } from "../transition/transition.js";
import { alertChannel, alertLost, filesOf, submit } from "./submissions.js";

/** How long after an album was routed a photo with its id still joins it. */
const LATE_MS = 30 * 24 * 60 * 60 * 1000;
/** A sender who never pauses is routed in parts of this many posts. */
const MOST_POSTS = 500;

/** Records a post, and routes it at once or adds it to its album. */
export function post(t: Transition, command: Post): Answer {
  const { messageId, sender, subject, text, photos, album, fetching, ignored } = command;
  const { earlier } = t.context;
  if (earlier) return { dispatch: firstAnswer(earlier), duplicate: true };
  const [channel, thread] = t.state.case.key as [string, string];
  const bytesBefore = t.state.bytes;
  const dispatch = t.put("dispatches", {
    id: t.newId(),
    live: true,
    messageId,
    message: null,
    payload: {
      channel,
      thread,
      sender,
      text,
      photos,
      album: album ?? null,
      ...(subject && { subject }),
      ...filesOf(command),
    },
    kind: null,
    detail: { decisions: [], thread, fetching: fetching && true },
  });
  const hasPhotos = photos.length > 0 || fetching === "photos";
  alertLost(t, dispatch, "file", command.lostFiles);
  if (ignored) {
    ignorePost(t, dispatch, ignored.why);
    const lead = ignored.isPolled ? `${channel}:` : `A webhook to ${channel} was not used.`;
    if (ignored.alert) alertChannel(t, `${lead} ${ignored.why}`);
  } else if (!hasPhotos && album === undefined) {
    submit(t, { posts: [dispatch.id], submissionId: submissionId(t, dispatch.id), late: false });
  } else {
    const windowMs = t.releases.current.linked.find("channel", channel)?.albumMs ?? 0;
    const open = albumFor(
      t,
      album === undefined ? `from ${sender}` : `album ${album}`,
      album !== undefined,
    );
    const posts = [...open.posts, dispatch.id];
    // Only a photo or a file keeps an album open: a caption joins it as it is.
    const isCaption = !hasPhotos && !fetching && !command.files?.length && posts.length > 1;
    const due = isCaption ? open.timers![0]!.due : t.now + windowMs;
    const timers = timerFor("album", posts.length < MOST_POSTS ? due : t.now);
    t.put("frames", { ...open, posts, timers, forgetAt: undefined });
  }
  requireRoomForMessage(t, bytesBefore, false);
  return { dispatch, duplicate: false };
}

function albumFor(t: Transition, key: string, named: boolean): Omit<Album, "version"> {
  const known = t.state.indexes.named.oldest(key);
  if (known !== undefined) return t.state.frame("album", known)!;
  const id = t.newId();
  const submission = submissionId(t, named ? key : id);
  return {
    kind: "album",
    id,
    live: true,
    key,
    named,
    submissionId: submission,
    posts: [],
    late: false,
  };
}

function submissionId(t: Transition, identity: Id | string): string {
  return derive(t.state.case.ledger.salt, "submission", identity).slice(0, 20).toUpperCase();
}

/** Its window has passed with no new photo. */
export function closeAlbum(t: Transition, album: Album): void {
  const routed = { posts: [], late: true, timers: undefined, forgetAt: t.now + LATE_MS };
  if (album.named) t.put("frames", { ...album, ...routed });
  else t.drop(album);
  submit(t, album);
}
