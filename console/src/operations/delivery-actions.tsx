import { RECONCILE_DELIVERY, type Delivery, type DeliveryFinding } from "../api/generated";
import { request } from "../api/request";
import { Select } from "../forms/form";
import { Action } from "../parts/action";
import { caseOf, partName } from "../parts/case-link";
import { Failure } from "../parts/notice";
import { useSession } from "../shell/session";
import { words } from "./words";

const FINDINGS = ["SENT", "FAILED", "RESEND"] as const;

interface Found {
  readonly finding: DeliveryFinding;
  readonly receipt: string;
}

const AT_FIRST: Found = { finding: "SENT", receipt: "" };

export function DeliveryActions({ delivery }: { delivery: Delivery }) {
  const { id, channel, state, withdrawable, task } = delivery;
  if (!useSession().has("operate")) return null;
  const about = partName(caseOf(task), channel);
  if (withdrawable) {
    return (
      <Action
        name={`withdraw ${id}`}
        label={words.withdraw}
        about={about}
        effect={words.withdrawEffect}
        look="small danger"
        run={(reason) => request(RECONCILE_DELIVERY, { id, finding: "FAILED", reason })}
      />
    );
  }
  if (state !== "UNKNOWN") return null;

  function reconcile(reason: string, { finding, receipt } = AT_FIRST) {
    const given = finding === "SENT" ? receipt.trim() : null;
    return request(RECONCILE_DELIVERY, { id, finding, receipt: given, reason });
  }
  return (
    <Action<unknown, Found>
      name={`reconcile ${id}`}
      label={words.reconcile}
      about={about}
      effect={words.reconcileEffect}
      run={reconcile}
    >
      {({ typed = AT_FIRST, onChange, error }) => (
        <>
          <Select
            label={words.finding}
            value={typed.finding}
            options={FINDINGS.map((it) => [it, words[it]])}
            onChange={(finding) => onChange({ ...typed, finding })}
          />
          {typed.finding === "SENT" && (
            <label className="field">
              {words.receipt}
              <input
                required
                value={typed.receipt}
                onChange={({ target }) => onChange({ ...typed, receipt: target.value })}
              />
            </label>
          )}
          <Failure error={error} />
        </>
      )}
    </Action>
  );
}
