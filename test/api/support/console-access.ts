/* The entries of the access table for what the console reads beyond the core. */

const SOON = () => new Date(Date.now() + 365 * 86_400_000).toISOString();
const LATELY = () => new Date(Date.now() - 3_600_000).toISOString();

export const consoleOperations = ({
  READERS,
  ANYONE,
  OUTSIDERS,
  ofCase,
  ofStaff,
  ofReaders,
  ofReleases,
}) => ({
  // The answer is `false`, which the table counts as hidden.
  "Query.databaseRestored": {
    ask: () => "{ databaseRestored }",
    ok: [],
    hidden: [...ofCase.ok, ...OUTSIDERS],
  },
  "Query.processCounts": { ask: () => "{ processCounts { count } }", ...ofCase },
  // Each caller's own numbers are checked in test/console.
  "Query.throughput": {
    ask: () => `{ throughput(from: "${LATELY()}", seconds: 7200, first: 1) { started } }`,
    ok: [...ofCase.ok, ...OUTSIDERS],
  },
  "Query.overdueTasks": {
    ask: () => `{ overdueTasks(by: "${SOON()}") { id } }`,
    ...ofStaff,
  },
  "Query.overdueTaskCount": {
    ask: () => `{ overdueTaskCount(by: "${SOON()}") }`,
    ...ofStaff,
  },
  "Query.liveCounts": {
    ask: () => `{ liveCounts(definition: "SIGN") { count } }`,
    ok: READERS,
    hidden: ["stranger"],
  },
  "Query.caseTypes": {
    ask: () => "{ caseTypes { name } }",
    ok: [...ofCase.ok, "stranger", "rival"],
    hidden: ["partyless"],
  },
  "Query.messageTypes": {
    ask: () => "{ messageTypes { name } }",
    ok: ["shipper", "publish", "admin", ...OUTSIDERS],
    hidden: ["read", "operate", "finance", "desk"],
  },
  "Query.channels": { ask: () => "{ channels { name } }", ok: [...READERS, "stranger"] },
  "Query.posts": {
    prepare: (it) =>
      it.home.admin.get(
        `mutation { post(input: { channel: "CHAT", id: "seen", sender: "a", thread: "t", text: "hi" }) { id } }`,
      ),
    ask: () => `{ posts(channel: "CHAT") { id } }`,
    ok: READERS,
    hidden: ["stranger"],
  },
  "Query.dispatch": {
    prepare: (it) => it.home.admin.publish("Paid", { no: it.no }, { id: "paid" }),
    ask: (it) => `{ dispatch(type: "BOOKING", key: "${it.no}", messageId: "paid") { id } }`,
    ...ofReaders,
  },
  "Query.releases": { ask: () => "{ releases { number } }", ...ofReleases },
  "Query.sources": { ask: () => "{ sources { path } }", ...ofReleases },
  "Query.draft": { ask: () => "{ draft(files: []) { diagnostics { code } } }", ...ofReleases },
  // This server has no folder. One that has is tried in test/console.
  "Query.developing": { ask: () => "{ developing }", ok: [], hidden: ANYONE },
  "Mutation.saveSources": { ask: () => "mutation { saveSources(files: []) }", ok: [] },
  "Mutation.saveSource": {
    ask: () => `mutation { saveSource(path: "pack.way", text: "", replacing: "") }`,
    ok: [],
  },
});

export const CONSOLE_FIELDS = {
  ProcessCount: { fields: "process state count" },
  Period: { fields: "from started completed failed cancelled" },
  StepCount: { fields: "step state count" },
  CaseType: { fields: "name key schema worked" },
  MessageType: { fields: "name schema" },
  Channel: { fields: "name title routed" },
  Post: {
    fields:
      "id sender thread text album at waiting ignored photos files fileNames subject dispatch dispatches",
  },
  ReleaseSummary: { fields: "number commit deployedAt deployedBy" },
  Source: { fields: "path text" },
  Draft: { fields: "diagnostics scenarios deployedAs objections outlines evaluate play" },
  Scenario: { fields: "name path" },
  Moment: { fields: "line text at failure moved facts tallies" },
  Tally: { fields: "definition counts" },
  Outline: { fields: "kind name doc path offset parts table inputSchema graph" },
  OutlinePart: { fields: "name offset" },
  Graph: { fields: "nodes edges" },
  GraphNode: { fields: "id kind label detail steps" },
  GraphEdge: { fields: "from to kind label" },
  DecisionTable: { fields: "policy parameters rows" },
  DecisionRow: { fields: "cells result" },
};
