import type { OpenTask } from "../api/generated";
import { Badge } from "../parts/badge";
import { Notice } from "../parts/notice";
import { Changes, Value } from "../parts/value";
import { common } from "../words/common";
import { viewOf, type TaskView } from "./open-task";
import { words } from "./words";

/** The review is still open, and is not what it was. */
export function Changed(props: { seen: TaskView; task: OpenTask; onSeen: () => void }) {
  const { seen, task, onSeen } = props;
  const now = viewOf(task);
  const added = now.fileCount - seen.fileCount;
  return (
    <Notice tone="warn" title={words.changed}>
      <Changes before={seen.candidate} after={now.candidate} />
      <Changes before={seen.facts} after={now.facts} />
      {added > 0 && <p>{words.newPhotos(added)}</p>}
      <button type="button" onClick={onSeen}>
        {words.seen}
      </button>
    </Notice>
  );
}

/** Someone else got there first, or the step has ended without anyone. */
export function Closed({ task, hasDraft }: { task: OpenTask; hasDraft: boolean }) {
  const { review, state, result } = task;
  return (
    <Notice tone="warn" title={words.closed}>
      <p>
        <Badge state={review?.decision ?? state} /> {review?.actor && common.by(review.actor)}{" "}
        {review?.reason && <q>{review.reason}</q>}
      </p>
      {review?.decision === "CORRECT" && <Changes before={review.candidate} after={result} />}
      {!review && result !== null && <Value of={result} />}
      {hasDraft && <p>{words.kept}</p>}
    </Notice>
  );
}
