import type { CaseType, ReportName, ReportVariables } from "../api/generated";
import { leavesOf } from "../cases/list-view";
import type { Route } from "../shell/route";
import { divide, readPeriod } from "./period";

/* What a report shows. All of it is in the address: `#/reports/time?name=PAYMENT&by=customer`. */

export const REPORTS = ["time", "overdue", "outcomes", "reviews", "decisions"] as const;
type Report = (typeof REPORTS)[number];

/** An empty parameter would be left out of the address, and the usual grouping would come back. */
export const NO_GROUP = "-";

export type ReportView = ReturnType<typeof readView>;

export function readView(
  { path, query }: Route,
  names: readonly ReportName[],
  caseTypes: readonly CaseType[],
) {
  const report = REPORTS.find((it) => it === path[1]) ?? REPORTS[0];
  const kinds = { decisions: ["decision"], outcomes: ["process", "workflow"] }[
    report as string
  ] ?? ["workflow"];
  const choices = kinds.flatMap((kind) => names.filter((it) => it.kind === kind));
  // A name that only an older release has is passed on.
  const name = query.get("name") ?? (report === "decisions" ? choices[0]?.name : undefined);
  const chosen = choices.find((it) => it.name === name);
  const leaves = caseTypes
    .filter((it) => it.name === (chosen?.caseType ?? it.name))
    .flatMap(({ schema }) => leavesOf(schema, schema, [], []));
  const facts = [...new Set(leaves.flatMap((it) => (it.steps.includes("some") ? [] : it.name)))];
  const usual =
    report === "overdue" ? facts.find((it) => /^(customer|client|shipper)/i.test(it)) : undefined;
  const groupBy = query.get("by") === NO_GROUP ? undefined : (query.get("by") ?? usual);
  const period = readPeriod(query);
  const division = report === "outcomes" ? divide(period) : undefined;
  const variables = {
    ...subjectOf(report, name, chosen, groupBy),
    name,
    groupBy,
    from: period.from.toJSON(),
    to: period.to?.toJSON(),
    periods: division?.starts,
  };
  return { report, choices, name, facts, groupBy, period, division, variables };
}

function subjectOf(
  report: Report,
  name: string | undefined,
  chosen: ReportName | undefined,
  groupBy: string | undefined,
): Pick<ReportVariables, "of" | "by"> {
  switch (report) {
    case "time":
      return name ? { of: "TASKS", by: ["STEP"] } : { of: "WORKFLOWS", by: ["NAME"] };
    case "overdue":
      if (name) return { of: "OVERDUE_TASKS", by: ["STEP", "OUTCOME"] };
      return { of: "OVERDUE_TASKS", by: groupBy ? ["OUTCOME"] : ["NAME", "STEP", "OUTCOME"] };
    case "outcomes":
      return {
        of: !name || chosen?.kind === "process" ? "PROCESSES" : "OUTCOMES",
        by: ["OUTCOME"],
      };
    case "reviews":
      return { of: "REVIEWS", by: ["NAME", "STEP", "OUTCOME"] };
    case "decisions":
      return { of: "DECISIONS", by: ["OUTCOME"] };
  }
}
