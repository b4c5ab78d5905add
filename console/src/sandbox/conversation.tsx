import { CONVERSATION, type Delivery, type Post } from "../api/generated";
import { kinds, useLive } from "../api/use-live";
import { Badge } from "../parts/badge";
import { CaseLink } from "../parts/case-link";
import { Empty, Loaded } from "../parts/loaded";
import { Thumbnail } from "../parts/stored-file";
import { Time } from "../parts/time";
import { Value } from "../parts/value";
import { common } from "../words/common";
import { Composer } from "./composer";
import { OutcomeLine } from "./outcome";
import { usePostDraft, type TypedPost } from "./post-draft";
import { words } from "./words";

const isTalk = kinds("DELIVERY_", "MESSAGE_DISPATCHED");

export function Conversation({ channel, routed }: { channel: string; routed: boolean }) {
  const query = useLive(
    CONVERSATION,
    { channel },
    (it) => isTalk(it) || it.caseType === "$channel",
  );
  const { edit } = usePostDraft(channel);
  return (
    <div className="panel chat">
      <div className="conversation" role="log" tabIndex={0} aria-label={channel}>
        <Loaded query={query}>
          {({ posts, deliveries }) => {
            const lines = [
              ...posts.map((it) => ({
                at: it.at,
                shown: <Posted key={it.id} post={it} onAdd={edit} />,
              })),
              ...deliveries.nodes.map((it) => ({
                at: it.task.createdAt,
                shown: <Sent key={it.id} delivery={it} />,
              })),
            ].sort((one, other) => one.at.localeCompare(other.at));
            if (lines.length === 0) return <Empty>{words.silent}</Empty>;
            return <ol>{lines.map(({ shown }) => shown)}</ol>;
          }}
        </Loaded>
      </div>
      {routed ? (
        <Composer channel={channel} posts={query.data?.posts ?? []} />
      ) : (
        <p className="padded quiet">{words.onlyOut}</p>
      )}
    </div>
  );
}

function Posted({ post, onAdd }: { post: Post; onAdd: (to: Partial<TypedPost>) => void }) {
  const { sender, thread, text, album, at, waiting, ignored, photos, dispatches } = post;
  return (
    <li className="posted">
      {photos.length > 0 && (
        <div className="line">
          {photos.map((file, index) => (
            <Thumbnail key={index} file={file} label={common.photo(index + 1)} />
          ))}
        </div>
      )}
      {post.subject && <strong>{post.subject}</strong>}
      {text && <p>{text}</p>}
      {post.files.map((file, index) => (
        <Thumbnail key={index} file={file} label={common.file} />
      ))}
      <p className="dotted quiet">
        <span>{sender}</span>
        <span>{thread}</span>
        <Time at={at} />
        {waiting && <span>{words.waiting}</span>}
        {ignored && <span>{words.ignored}</span>}
      </p>
      {dispatches.map((outcome, index) => (
        <OutcomeLine key={index} outcome={outcome} />
      ))}
      {album !== null && (
        <p className="line quiet">
          {words.album} {album}
          <button className="small" onClick={() => onAdd({ sender, thread, album })}>
            {words.addToAlbum}
          </button>
        </p>
      )}
    </li>
  );
}

function Sent({ delivery: { payload, to, state, task } }: { delivery: Delivery }) {
  const parts = Object.values(payload);
  return (
    <li>
      <div>
        <Value of={parts.length === 1 ? parts[0]! : payload} />
      </div>
      <p className="line quiet">
        <CaseLink to={task} />
        {to && <span>→ {to}</span>}
        <Time at={task.createdAt} />
        <Badge state={state} />
      </p>
    </li>
  );
}
