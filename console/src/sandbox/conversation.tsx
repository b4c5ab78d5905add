import { CONVERSATION, type Delivery, type Post } from "../api/generated";
import { kinds, useLive } from "../api/use-live";
import { Badge } from "../parts/badge";
import { CaseLink } from "../parts/case-link";
import { Empty, Loaded } from "../parts/loaded";
import { Thumbnail } from "../parts/stored-file";
import { Time } from "../parts/time";
import { Value } from "../parts/value";
import { common } from "../words/common";
import { words } from "./words";

const isTalk = kinds("DELIVERY_");

export function Conversation({ channel }: { channel: string }) {
  const query = useLive(
    CONVERSATION,
    { channel },
    (it) => isTalk(it) || it.caseType === "$channel",
  );
  return (
    <div className="conversation" role="log" tabIndex={0} aria-label={channel}>
      <Loaded query={query}>
        {({ posts, deliveries }) => {
          const lines = [
            ...posts.map((it) => ({ at: it.at, shown: <Posted key={it.id} post={it} /> })),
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
  );
}

function Posted({ post: { sender, thread, text, at, waiting, ignored, photos } }: { post: Post }) {
  return (
    <li className="posted">
      {photos.length > 0 && (
        <div className="line">
          {photos.map((file, index) => (
            <Thumbnail key={index} file={file} label={common.photo(index + 1)} />
          ))}
        </div>
      )}
      {text && <p>{text}</p>}
      <p className="dotted quiet">
        <span>{sender}</span>
        <span>{thread}</span>
        <Time at={at} />
        {waiting && <span>{words.waiting}</span>}
        {ignored && <span>{words.ignored}</span>}
      </p>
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
