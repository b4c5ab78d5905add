import { TASK_DETAIL, type DetailedTask, type ListedTask } from "../api/generated";
import type { Json } from "../api/shapes";
import { useLive, type Follows } from "../api/use-live";
import { DeliveryActions } from "../operations/delivery-actions";
import { StepRepairs } from "../operations/step-repairs";
import { TaskActions } from "../operations/task-actions";
import { Badge } from "../parts/badge";
import { Disclosure } from "../parts/disclosure";
import { Row } from "../parts/layout";
import { Loaded } from "../parts/loaded";
import { Thumbnail } from "../parts/stored-file";
import { Time } from "../parts/time";
import { Value } from "../parts/value";
import { href } from "../shell/route";
import { common } from "../words/common";
import { plain } from "../words/format";
import { words } from "./words";

function stateOf({ state, held, review, delivery }: ListedTask): string {
  if (held) return "HELD";
  // A `send` succeeds once it is queued, and what matters is what became of it then.
  const isUnsent = delivery && delivery.state !== "SENT" && state !== "CANCELLED";
  return isUnsent ? delivery.state : (review?.decision ?? state);
}

export function TaskRow({ task, follows }: { task: ListedTask; follows: Follows }) {
  const { id, step, branch, kind, held, createdAt, endedAt, dueAt } = task;
  const awaitsPerson = !endedAt && (kind === "REVIEW" || kind === "HUMAN");
  const summary = (
    <Row
      title={[plain(step), ...branch].join(" · ")}
      below={
        <>
          <Time at={endedAt ?? createdAt} />
          {dueAt && !endedAt && (
            <span>
              {common.due} <Time at={dueAt} />
            </span>
          )}
        </>
      }
    >
      <Badge state={stateOf(task)} />
    </Row>
  );
  return (
    <Disclosure
      summary={summary}
      open={branch.length === 0 && (held || awaitsPerson || task.delivery?.state === "UNKNOWN")}
    >
      {awaitsPerson && <a href={href(["inbox", id])}>{words.openInInbox}</a>}
      <TaskDetail task={task} follows={follows} />
    </Disclosure>
  );
}

function TaskDetail({ task, follows }: { task: ListedTask; follows: Follows }) {
  return (
    <Loaded query={useLive(TASK_DETAIL, { id: task.id }, follows)}>
      {({ task: detail }) =>
        detail && (
          <>
            {detail.error && <p className="fault">{detail.error}</p>}
            <Part title={words.input} value={detail.input} />
            <Part title={words.result} value={detail.result} />
            <Decision review={detail.review} />
            {detail.evidence.length > 0 && (
              <div className="line">
                {detail.evidence.map((file, index) => (
                  <Thumbnail key={file.id} file={file} label={common.photo(index + 1)} />
                ))}
              </div>
            )}
            <Attempts attempts={detail.executions} />
            {detail.delivery && (
              <Row title={plain(detail.delivery.channel)} below={detail.delivery.error}>
                <Badge state={detail.delivery.state} />
                <DeliveryActions delivery={detail.delivery} />
              </Row>
            )}
            <div className="line">
              <TaskActions task={detail} />
              <StepRepairs task={detail} />
            </div>
          </>
        )
      }
    </Loaded>
  );
}

function Part({ title, value }: { title: string; value: Json }) {
  if (value === null) return null;
  return (
    <div>
      <h3>{title}</h3>
      <Value of={value} />
    </div>
  );
}

function Decision({ review }: Pick<DetailedTask, "review">) {
  if (!review?.decision) return null;
  return (
    <p>
      <Badge state={review.decision} /> {review.actor && common.by(review.actor)}{" "}
      {review.reason && <q>{review.reason}</q>}
    </p>
  );
}

function Attempts({ attempts }: { attempts: DetailedTask["executions"] }) {
  if (attempts.length === 0) return null;
  return (
    <div>
      <h3>{words.attempts}</h3>
      {attempts.map(({ attempt, state, executor, error, startedAt }, index) => (
        <Row
          key={index}
          title={`${attempt}. ${executor}`}
          below={
            <>
              <Time at={startedAt} />
              {error && <span>{error}</span>}
            </>
          }
        >
          <Badge state={state} />
        </Row>
      ))}
    </div>
  );
}
