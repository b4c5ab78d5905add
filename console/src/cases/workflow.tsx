import { lazy, Suspense } from "react";
import { useOutline } from "../api/outlines";
import type { Operation } from "../api/request";
import { PAGE_INFO, STEP_COUNT, type StepCount } from "../api/shapes";
import { useLive, usePaged, type Follows, type ListOperation } from "../api/use-live";
import { CancelWorkflow } from "../operations/instance-actions";
import { Badge } from "../parts/badge";
import { Panel } from "../parts/layout";
import { Loading, PagedRows } from "../parts/loaded";
import { Notice } from "../parts/notice";
import { useSession } from "../shell/session";
import { plain } from "../words/format";
import { toneOf } from "../words/states";
import { TASK_ROW, TaskRow, type ListedTask } from "./task";
import { words } from "./words";

const Diagram = lazy(() => import("../graph/diagram"));

export interface WorkflowInstance {
  readonly id: string;
  readonly workflow: string;
  readonly role: string;
  readonly state: string;
  readonly outcome: string | null;
  readonly reason: string | null;
  readonly releaseNumber: number;
}

const TASKS: ListOperation<ListedTask> = `query ($id: ID!, $after: String) {
  parent: node(id: $id) {
    ... on WorkflowInstance {
      list: tasks(first: 50, after: $after) { nodes { ${TASK_ROW} } ${PAGE_INFO} }
    }
  }
}`;

const COUNTS: Operation<{ node: { stepCounts: StepCount[] } | null }> = `query ($id: ID!) {
  node(id: $id) { ... on WorkflowInstance { stepCounts ${STEP_COUNT} } }
}`;

interface Props {
  readonly instance: WorkflowInstance;
  readonly follows: Follows;
}

export function Workflow({ instance, follows }: Props) {
  const { id, workflow, state, reason } = instance;
  const { has } = useSession();
  return (
    <Panel
      title={
        <span className="line">
          {plain(workflow)} <Badge state={state} />
        </span>
      }
      aside={<CancelWorkflow id={id} state={state} />}
    >
      {reason && <Notice tone={toneOf(state)}>{reason}</Notice>}
      <div className="workflow">
        {has("read") && <LiveDiagram instance={instance} follows={follows} />}
        <div className="tasks">
          <PagedRows query={usePaged(TASKS, { id }, follows)} empty={words.noSteps}>
            {(task) => <TaskRow task={task} follows={follows} />}
          </PagedRows>
        </div>
      </div>
    </Panel>
  );
}

function LiveDiagram({ instance: { id, workflow, outcome, releaseNumber }, follows }: Props) {
  const outline = useOutline(releaseNumber, ["workflow", "router"], workflow);
  const counts = useLive(COUNTS, { id }, follows).data?.node?.stepCounts;
  const reached = outcome ? [{ step: `outcome ${outcome}`, state: "SUCCEEDED", count: 1 }] : [];
  const waiting = (
    <div className="awaited">
      <Loading />
    </div>
  );
  if (!outline || !counts) return waiting;
  return (
    <Suspense fallback={waiting}>
      <Diagram name={workflow} graph={outline.graph} counts={[...counts, ...reached]} />
    </Suspense>
  );
}
