import { useState } from "react";
import { RECONCILE_DELIVERY, type DeliveryFinding } from "../api/generated";
import { request } from "../api/request";
import { Select } from "../forms/form";
import { Action } from "../parts/action";
import { Failure } from "../parts/notice";
import { useSession } from "../shell/session";
import { words } from "./words";

const FINDINGS = ["SENT", "FAILED", "RESEND"] as const;

export function Reconcile({ id, state }: { id: string; state: string }) {
  const [finding, setFinding] = useState<DeliveryFinding>("SENT");
  const [typed, setTyped] = useState("");
  if (!useSession().has("operate") || state !== "UNKNOWN") return null;
  const receipt = (finding === "SENT" && typed.trim()) || null;
  return (
    <Action
      label={words.reconcile}
      effect={words.reconcileEffect}
      run={(reason) => request(RECONCILE_DELIVERY, { id, finding, receipt, reason })}
    >
      {(error) => (
        <>
          <Select
            label={words.finding}
            value={finding}
            options={FINDINGS.map((it) => [it, words[it]])}
            onChange={setFinding}
          />
          {finding === "SENT" && (
            <label className="field">
              {words.receipt}
              <input value={typed} onChange={({ target }) => setTyped(target.value)} />
            </label>
          )}
          <Failure error={error} />
        </>
      )}
    </Action>
  );
}
