import { PAGE_INFO, PLACE, type CaseAddress, type Placed } from "../api/shapes";
import { kinds, usePaged, type ListOperation } from "../api/use-live";
import { CaseLink } from "../parts/case-link";
import { Panel, Row } from "../parts/layout";
import { PagedRows } from "../parts/loaded";
import { Time } from "../parts/time";
import { plain } from "../words/format";
import { ProcessActions } from "./instance-actions";
import { RetryAll, TaskActions } from "./task-actions";
import { words } from "./words";

interface HeldTask extends Placed {
  readonly id: string;
  readonly step: string;
  readonly skill: string | null;
  readonly held: boolean;
  readonly error: string | null;
  readonly endedAt: string;
}

const TASKS: ListOperation<HeldTask> = `query ($after: String) {
  list: tasks(held: true, after: $after) {
    nodes { id step skill held error endedAt ${PLACE} } ${PAGE_INFO}
  }
}`;

const PROCESSES: ListOperation<{
  id: string;
  process: string;
  reason: string | null;
  case: CaseAddress;
}> = `
  query ($after: String) {
    list: processInstances(states: [HELD], after: $after) {
      nodes { id process reason case { type key } } ${PAGE_INFO}
    }
  }`;

export function Held() {
  return (
    <>
      <Panel title={words.heldSteps}>
        <PagedRows
          query={usePaged(TASKS, {}, kinds("TASK_", "PROCESS_"))}
          empty={words.noHeldSteps}
        >
          {(task) => (
            <Row
              title={
                <>
                  <CaseLink to={task} /> {plain(task.workflowInstance.workflow)} ·{" "}
                  {plain(task.step)}
                </>
              }
              below={
                <>
                  <Time at={task.endedAt} />
                  {task.error && <span>{task.error}</span>}
                </>
              }
            >
              <TaskActions task={task} />
              {task.skill && <RetryAll skill={task.skill} />}
            </Row>
          )}
        </PagedRows>
      </Panel>
      <Panel title={words.heldProcesses}>
        <PagedRows query={usePaged(PROCESSES, {}, kinds("PROCESS_"))} empty={words.noHeldProcesses}>
          {(instance) => (
            <Row
              title={
                <>
                  <CaseLink to={instance.case} /> {plain(instance.process)}
                </>
              }
              below={instance.reason}
            >
              <ProcessActions id={instance.id} state="HELD" />
            </Row>
          )}
        </PagedRows>
      </Panel>
    </>
  );
}
