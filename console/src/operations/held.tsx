import { HELD_PROCESSES, HELD_TASKS } from "../api/generated";
import { kinds, usePaged } from "../api/use-live";
import { CaseLink } from "../parts/case-link";
import { Panel, Row } from "../parts/layout";
import { PagedRows } from "../parts/loaded";
import { Time } from "../parts/time";
import { plain } from "../words/format";
import { ProcessActions } from "./instance-actions";
import { RetryAll, TaskActions } from "./task-actions";
import { words } from "./words";

export function Held() {
  return (
    <>
      <Panel title={words.heldSteps}>
        <PagedRows
          query={usePaged(HELD_TASKS, {}, kinds("TASK_", "PROCESS_"))}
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
                  <Time at={task.endedAt ?? task.createdAt} />
                  {task.error && <span>{task.error}</span>}
                </>
              }
            >
              <TaskActions task={task} />
              {task.skill && <RetryAll id={task.id} skill={task.skill} />}
            </Row>
          )}
        </PagedRows>
      </Panel>
      <Panel title={words.heldProcesses}>
        <PagedRows
          query={usePaged(HELD_PROCESSES, {}, kinds("PROCESS_"))}
          empty={words.noHeldProcesses}
        >
          {(instance) => (
            <Row
              title={
                <>
                  <CaseLink to={instance.case} /> {plain(instance.process)}
                </>
              }
              below={instance.reason}
            >
              <ProcessActions instance={instance} address={instance.case} />
            </Row>
          )}
        </PagedRows>
      </Panel>
    </>
  );
}
