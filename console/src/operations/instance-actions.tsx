import { useState } from "react";
import {
  CANCEL_PROCESS,
  CANCEL_WORKFLOW,
  RESUME_PROCESS,
  type InstanceState,
} from "../api/generated";
import { request } from "../api/request";
import { Action } from "../parts/action";
import { Failure } from "../parts/notice";
import { useSession } from "../shell/session";
import { isLive } from "../words/states";
import { Operate } from "./operate";
import { words } from "./words";

interface Instance {
  readonly id: string;
  readonly state: InstanceState;
}

export function ProcessActions({ id, state }: Instance) {
  const [force, setForce] = useState(false);
  if (!useSession().has("operate") || !isLive(state)) return null;
  return (
    <>
      {state === "HELD" && (
        <Operate
          mutation={RESUME_PROCESS}
          id={id}
          label={words.resume}
          effect={words.resumeEffect}
        />
      )}
      <Action
        label={words.cancelProcess}
        effect={words.cancelEffect}
        look="small danger"
        onOpen={() => setForce(false)}
        run={(reason) => request(CANCEL_PROCESS, { id, reason, force })}
      >
        {(error) => (
          <>
            <label className="check">
              <input type="checkbox" checked={force} onChange={() => setForce(!force)} />
              {words.force}
            </label>
            <Failure error={error} />
          </>
        )}
      </Action>
    </>
  );
}

export function CancelWorkflow({ id, state }: Instance) {
  if (!isLive(state)) return null;
  return (
    <Operate
      mutation={CANCEL_WORKFLOW}
      look="small danger"
      id={id}
      label={words.cancelWorkflow}
      effect={words.cancelEffect}
    />
  );
}
