import { useState } from "react";
import { request } from "../api/request";
import { Action } from "../parts/action";
import { Failure } from "../parts/notice";
import { useSession } from "../shell/session";
import { isLive } from "../words/states";
import { Operate } from "./operate";
import { words } from "./words";

interface Instance {
  readonly id: string;
  readonly state: string;
}

const CANCEL = `mutation ($id: ID!, $reason: String!, $force: Boolean) {
  cancelProcess(id: $id, reason: $reason, force: $force) { id }
}`;

export function ProcessActions({ id, state }: Instance) {
  const [force, setForce] = useState(false);
  if (!useSession().has("operate") || !isLive(state)) return null;
  return (
    <>
      {state === "HELD" && (
        <Operate
          mutation="resumeProcess"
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
        run={(reason) => request(CANCEL, { id, reason, force })}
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
      mutation="cancelWorkflow"
      id={id}
      label={words.cancelWorkflow}
      effect={words.cancelEffect}
    />
  );
}
