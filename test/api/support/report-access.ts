/* The entries of the access table for reports. The task `stamp` is DESK's, and has ended. */
const STAMP = 'name: "STAMP", step: "stamp"';

export const reportOperations = ({ ofCase, ofDesk }) => ({
  "Query.durations": {
    ask: () => '{ durations(workflow: "STAMP", step: "stamp") { count } }',
    ...ofDesk,
  },
  "Query.report": { ask: () => `{ report(of: TASKS, ${STAMP}) { count } }`, ...ofDesk },
  "Query.reportCases": {
    ask: () => `{ reportCases(of: TASKS, ${STAMP}) { totalCount nodes { id } } }`,
    ...ofDesk,
  },
  "Query.reportNames": {
    ask: () => "{ reportNames { name } }",
    ok: [...ofCase.ok, "stranger", "rival"],
    hidden: ["partyless"],
  },
});

const FIGURES = "group count overdue meanMs p50Ms p95Ms maxMs";

export const REPORT_FIELDS = {
  Durations: { fields: FIGURES },
  ReportRow: { fields: `name step outcome version releaseNumber period ${FIGURES}` },
  ReportName: { fields: "kind name caseType" },
};
