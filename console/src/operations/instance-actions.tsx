import {
  CANCEL_PROCESS,
  CANCEL_WORKFLOW,
  type CaseAddress,
  type ProcessInstance,
  type WorkflowInstance,
} from "../api/generated";
import { request } from "../api/request";
import { Action } from "../parts/action";
import { partName } from "../parts/case-link";
import { Failure } from "../parts/notice";
import { useSession } from "../shell/session";
import { isLive } from "../words/states";
import { Operate } from "./operate";
import { ResumeOrDismiss } from "./resume";
import { InstancePause } from "./pauses";
import { words } from "./words";

export function ProcessActions({
  instance,
  address,
}: {
  instance: ProcessInstance;
  address: CaseAddress;
}) {
  const { id, process, state, cancellable, resumable } = instance;
  const mayOperate = useSession().has("operate");
  if (!isLive(state)) return null;
  const about = partName(address, process);
  const pause = <InstancePause id={id} about={about} />;
  if (!mayOperate) return pause;
  return (
    <>
      {pause}
      {resumable && <ResumeOrDismiss id={id} about={about} />}
      <Action<unknown, boolean>
        name={`cancel ${id}`}
        label={words.cancelProcess}
        about={about}
        effect={words.cancelEffect}
        look="small danger"
        obstacle={(force) => (cancellable || force ? undefined : words.onlyByForce)}
        run={(reason, force) => request(CANCEL_PROCESS, { id, reason, force })}
      >
        {({ typed: force = false, onChange, error }) => (
          <>
            <label className="check">
              <input type="checkbox" checked={force} onChange={() => onChange(!force)} />
              {words.force}
            </label>
            <Failure error={error} />
          </>
        )}
      </Action>
    </>
  );
}

export function CancelWorkflow({
  instance,
  address,
}: {
  instance: WorkflowInstance;
  address: CaseAddress;
}) {
  const { id, workflow, cancellable } = instance;
  if (!cancellable) return null;
  return (
    <Operate
      mutation={CANCEL_WORKFLOW}
      look="small danger"
      id={id}
      label={words.cancelWorkflow}
      about={partName(address, workflow)}
      effect={words.cancelEffect}
    />
  );
}
