import type { CaseAddress, Placed } from "../api/generated";
import { caseHref, taskHref } from "../shell/route";

export function caseName({ key }: CaseAddress): string {
  return key.join(" / ");
}

export function caseOf({ workflowInstance }: Placed): CaseAddress {
  return workflowInstance.processInstance.case;
}

export function CaseLink({ to }: { to: CaseAddress | Placed | null }) {
  if (!to) return null;
  const isTask = "workflowInstance" in to;
  return (
    <a className="key" href={isTask ? taskHref(to) : caseHref(to)}>
      {caseName(isTask ? caseOf(to) : to)}
    </a>
  );
}
