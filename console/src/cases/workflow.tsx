import { lazy, Suspense } from "react";
import {
  STEP_COUNTS,
  WORKFLOW_TASKS,
  type CaseAddress,
  type WorkflowInstance,
} from "../api/generated";
import { useOutline, useOutlines } from "../api/outlines";
import { eventsOf, useLive, usePaged } from "../api/use-live";
import { CancelWorkflow } from "../operations/instance-actions";
import { Badge } from "../parts/badge";
import { Panel } from "../parts/layout";
import { Loading, PagedRows } from "../parts/loaded";
import { Notice } from "../parts/notice";
import { useSession } from "../shell/session";
import { plain } from "../words/format";
import { toneOf } from "../words/states";
import { TaskRow } from "./task";
import { words } from "./words";

const OutlineDiagram = lazy(() => import("../graph/outline-diagram"));

interface Props {
  readonly instance: WorkflowInstance;
  readonly address: CaseAddress;
}

export function Workflow({ instance, address }: Props) {
  const follows = eventsOf(address);
  const { id, workflow, state, reason } = instance;
  const { has } = useSession();
  return (
    <Panel
      title={
        <span className="line">
          {plain(workflow)} <Badge state={state} />
        </span>
      }
      aside={<CancelWorkflow instance={instance} address={address} />}
    >
      {reason && <Notice tone={toneOf(state)}>{reason}</Notice>}
      <div className="workflow">
        {has("read") && <LiveDiagram instance={instance} address={address} />}
        <div className="tasks">
          <PagedRows query={usePaged(WORKFLOW_TASKS, { id }, follows)} empty={words.noSteps}>
            {(task) => <TaskRow task={task} follows={follows} />}
          </PagedRows>
        </div>
      </div>
    </Panel>
  );
}

function LiveDiagram({ instance: { id, workflow, outcome, releaseNumber }, address }: Props) {
  const outline = useOutline(releaseNumber, ["workflow", "router"], workflow);
  const outlines = useOutlines(releaseNumber) ?? [];
  const counts = useLive(STEP_COUNTS, { id }, eventsOf(address)).data?.node?.stepCounts;
  const reached = outcome ? [{ step: `outcome ${outcome}`, state: "SUCCEEDED", count: 1 }] : [];
  const waiting = (
    <div className="awaited">
      <Loading />
    </div>
  );
  if (!outline || !counts) return waiting;
  return (
    <Suspense fallback={waiting}>
      <OutlineDiagram outline={outline} outlines={outlines} counts={[...counts, ...reached]} />
    </Suspense>
  );
}
