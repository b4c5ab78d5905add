import type { CaseAddress, Placed } from "../api/generated";
import { caseHref, taskHref } from "../shell/route";
import { plain } from "../words/format";

export function caseName({ key }: CaseAddress): string {
  return key.join(" / ");
}

/** What a dialog is about: `BK1 · Payment collection`. */
export function partName(address: CaseAddress, ...names: readonly string[]): string {
  return [caseName(address), ...names.map(plain)].join(" · ");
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
