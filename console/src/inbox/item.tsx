import { ArrowLeft } from "lucide-react";
import { INBOX_ITEM, type OpenTask } from "../api/generated";
import { useLive } from "../api/use-live";
import { Comments } from "../cases/comments";
import { CaseLink, caseOf } from "../parts/case-link";
import { Panel } from "../parts/layout";
import { Empty, Loaded } from "../parts/loaded";
import { Time } from "../parts/time";
import { Value } from "../parts/value";
import { common } from "../words/common";
import { plain } from "../words/format";
import { Answer } from "./answer";
import { Assignment } from "./assignment";
import { TASK_EVENTS } from "./inbox-count";
import { askOf, factsOf } from "./open-task";
import { Photos } from "./photos";
import { words } from "./words";

export function Item({ id, back, onDone }: { id: string; back: string; onDone: () => void }) {
  return (
    <div className="stack item-view">
      <Loaded query={useLive(INBOX_ITEM, { id }, TASK_EVENTS)}>
        {({ task }) =>
          task ? (
            <>
              <Heading task={task} back={back} />
              <div className="desk">
                {task.evidence.length > 0 && <Photos files={task.evidence} />}
                <Answer task={task} onDone={onDone} />
                <Background task={task} />
              </div>
            </>
          ) : (
            <Empty>{words.missing}</Empty>
          )
        }
      </Loaded>
    </div>
  );
}

function Heading({ task, back }: { task: OpenTask; back: string }) {
  const { assignee, dueAt, endedAt, workflowInstance } = task;
  return (
    <>
      <div className="item-heading">
        <a className="button icon back" href={back} aria-label={common.back}>
          <ArrowLeft />
        </a>
        <div>
          <h2>
            <CaseLink to={task} /> {plain(workflowInstance.workflow)}
          </h2>
          <p className="dotted quiet">
            <span>{askOf(task)}</span>
            <span>{assignee ?? plain(workflowInstance.role)}</span>
            {dueAt && !endedAt && (
              <span>
                {common.due} <Time at={dueAt} />
              </span>
            )}
          </p>
        </div>
      </div>
      <Assignment task={task} />
    </>
  );
}

function Background({ task }: { task: OpenTask }) {
  return (
    <div className="stack background">
      {!task.review && task.input !== null && (
        <Panel title={words.given}>
          <div className="padded">
            <Value of={task.input} />
          </div>
        </Panel>
      )}
      <Comments address={caseOf(task)} taskId={task.id} />
      <Panel title={common.facts}>
        <div className="padded">
          <Value of={factsOf(task)} />
        </div>
      </Panel>
    </div>
  );
}
