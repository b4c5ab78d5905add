import { CONSOLE_FIELDS, consoleOperations } from "./console-access.js";
import { PACK } from "./pack.js";
import { SCHEDULE_FIELDS, scheduleOperations } from "./schedule-access.js";
import { PAUSE_FIELDS, pauseOperations } from "./pause-access.js";
import { REPORT_FIELDS, reportOperations } from "./report-access.js";
import { TEAM_FIELDS, teamOperations } from "./team-access.js";
import { replayOperations } from "./replay-access.js";
import { TABLE_FIELDS, tableOperations } from "./table-access.js";

/** The scene is a booking of the party `acme`. The tasks that the entries name are DESK's. */
export const CALLERS = {
  none: {},
  /** The admin of another tenant, which has the same pack. */
  stranger: {},
  bare: {},
  rival: { roles: ["SHIPPER", "AGENT"], party: "rival" },
  partyless: { roles: ["SHIPPER", "AGENT"] },
  shipper: { roles: ["SHIPPER"], party: "acme" },
  finance: { roles: ["FINANCE"] },
  desk: { roles: ["DESK"] },
  read: { grants: ["read"] },
  publish: { grants: ["publish"] },
  work: { grants: ["work"] },
  deploy: { grants: ["deploy"] },
  data: { grants: ["data"] },
  operate: { grants: ["operate"] },
  admin: { grants: ["admin"] },
};

const READERS = ["read", "operate", "admin"];
const OUTSIDERS = ["stranger", "rival", "partyless"];
const ANYONE = Object.keys(CALLERS).filter((name) => name !== "none");

/* `hidden` is null, an empty list or NOT_FOUND. Whoever is in no list gets FORBIDDEN. */
const ofCase = { ok: [...READERS, "shipper", "finance", "desk"], hidden: OUTSIDERS };
const ofDesk = { ok: [...READERS, "desk"], hidden: [...OUTSIDERS, "shipper", "finance"] };
const ofStaff = { ok: [...READERS, "desk", "finance"], hidden: [...OUTSIDERS, "shipper"] };
const ofReaders = { ok: READERS, hidden: [...ofDesk.hidden, "desk"] };
const byDesk = { ok: ["admin", "desk"], hidden: ofDesk.hidden };
const byOperators = { ok: ["operate", "admin"], hidden: ["stranger"] };
const byWorkers = { ok: ["work", "admin"], hidden: ["stranger"] };
const ofReleases = { ok: [...READERS, "deploy", "stranger"] };

const list = (field) => () => `{ ${field} { totalCount nodes { id } } }`;
const key = ({ no }) => `type: "BOOKING", key: "${no}"`;
const moved = ({ no }) =>
  `{ message: "CutOffMoved", payload: { no: "${no}", cutOff: "2030-01-01T00:00:00Z" } }`;
const operate = (field, id) => (it) =>
  `mutation { ${field}(id: "${id(it)}", reason: "why") { id } }`;
const lease = (field, rest) => (it) => `mutation { ${field}(leaseToken: "${it.lease}" ${rest} }`;
const BIND = `mutation { bindChannel(channel: "CHAT", connector: "sandbox", settings: {}) { version } }`;
const ownEvents = ({ no }) => `filter: { caseType: "BOOKING", caseKey: "${no}" }`;

export const OPERATIONS = {
  "Query.me": { ask: () => "{ me { subject } }", ok: ANYONE },
  "Query.node": { ask: (it) => `{ node(id: "${it.id}") { id } }`, ...ofCase },
  "Query.release": { ask: () => "{ release { number } }", ...ofReleases },
  "Query.case": { ask: (it) => `{ case(${key(it)}) { id } }`, ...ofCase },
  "Query.cases": { ask: list("cases"), ...ofCase },
  "Query.processInstance": {
    ask: (it) => `{ processInstance(id: "${it.process}") { id } }`,
    ...ofCase,
  },
  "Query.processInstances": { ask: list("processInstances"), ...ofCase },
  "Query.task": { ask: (it) => `{ task(id: "${it.tasks.sign.id}") { id } }`, ...ofDesk },
  "Query.tasks": { ask: list(`tasks(role: "DESK")`), ...ofDesk },
  "Query.review": {
    ask: (it) => `{ review(id: "${it.tasks.checked.review.id}") { id } }`,
    ...ofDesk,
  },
  "Query.reviews": { ask: list("reviews"), ...ofDesk },
  "Query.deliveries": { ask: list("deliveries"), ...ofStaff },
  "Query.dispatches": { ask: list("dispatches"), ...ofReaders },
  "Query.alerts": { ask: list("alerts"), ...ofStaff },
  "Query.events": { ask: (it) => `{ events(${ownEvents(it)}) { nodes { kind } } }`, ...ofCase },
  "Query.cursor": { ask: () => "{ cursor }", ok: [...ofCase.ok, ...OUTSIDERS] },
  "Query.evaluate": {
    ask: () => `{ evaluate(decision: "Band", input: { weight: 1 }) { result } }`,
    ok: [...READERS, "stranger"],
  },
  ...consoleOperations({ READERS, ANYONE, OUTSIDERS, ofCase, ofStaff, ofReaders, ofReleases }),

  "Subscription.caseChanged": {
    ask: (it) => `subscription { caseChanged(${key(it)}) { id } }`,
    ...ofCase,
  },
  "Subscription.events": {
    async prepare(it) {
      it.cursor = await it.home.admin.get("{ cursor }");
      await it.home.admin.get(`mutation { publish(input: ${moved(it)}) { duplicate } }`);
    },
    ask: (it) => `subscription { events(${ownEvents(it)}, after: "${it.cursor}") { kind } }`,
    ...ofCase,
  },

  "Mutation.deploy": {
    ask: () =>
      `mutation { deploy(files: [{ path: "pack.way", text: ${JSON.stringify(PACK)} }]) { release { number } } }`,
    ok: ["deploy", "admin", "stranger"],
  },
  "Mutation.decideReview": {
    ask: (it) =>
      `mutation { decideReview(input: { id: "${it.tasks.checked.review.id}", expectedVersion: 1, decision: APPROVE }) { id } }`,
    ...byDesk,
  },
  "Mutation.finishTask": {
    ask: (it) => `mutation { finishTask(id: "${it.tasks.sign.id}", result: "x") { id } }`,
    ...byDesk,
  },
  "Mutation.assignTask": {
    ask: (it) => `mutation { assignTask(id: "${it.tasks.sign.id}", assignee: "x") { id } }`,
    ...byDesk,
    ok: [...byDesk.ok, "operate"],
  },
  "Mutation.claimTasks": {
    prepare: (it) => it.home.book(`${it.no}-WAITING`),
    ask: () => `mutation { claimTasks(skills: "Weigh") { taskId } }`,
    ...byWorkers,
  },
  "Mutation.heartbeatTask": { ask: lease("heartbeatTask", ") { id }"), ...byWorkers },
  "Mutation.completeTask": {
    ask: lease("completeTask", "result: { kilos: 1 }) { id }"),
    ...byWorkers,
  },
  "Mutation.failTask": { ask: lease("failTask", `error: "x") { id }`), ...byWorkers },
  "Mutation.callTool": {
    ask: lease("callTool", `tool: "lookUp", input: { no: "x" })`),
    ...byWorkers,
  },
  "Mutation.retryTask": { ask: operate("retryTask", (it) => it.tasks.stamp.id), ...byOperators },
  "Mutation.retryTasks": {
    ask: () => `mutation { retryTasks(skill: "Stamp", reason: "why") }`,
    ...byOperators,
  },
  "Mutation.cancelTask": { ask: operate("cancelTask", (it) => it.tasks.sign.id), ...byOperators },
  "Mutation.cancelWorkflow": {
    ask: operate("cancelWorkflow", (it) => it.workflows.SIGN),
    ...byOperators,
  },
  "Mutation.cancelProcess": { ask: operate("cancelProcess", (it) => it.process), ...byOperators },
  "Mutation.resumeProcess": {
    prepare: (it) => it.home.admin.publish("Paid", { no: it.no }),
    ask: operate("resumeProcess", (it) => it.process),
    ...byOperators,
  },
  "Mutation.dismissFailures": {
    prepare: (it) => it.home.admin.publish("Divided", { no: it.no, by: 0 }),
    ask: operate("dismissFailures", (it) => it.process),
    ...byOperators,
  },
  "Mutation.moveTimer": {
    ask: (it) =>
      `mutation { moveTimer(taskId: "${it.tasks.paid.id}", to: "2099-01-01T00:00:00Z", reason: "why") { id } }`,
    ...byOperators,
  },
  "Mutation.skipStep": {
    ask: (it) =>
      `mutation { skipStep(taskId: "${it.tasks.confirm.id}", result: "yes", reason: "why") { id } }`,
    ...byOperators,
  },
  "Mutation.rewindWorkflow": {
    ask: (it) =>
      `mutation { rewindWorkflow(id: "${it.workflows.SIGN}", toStep: "sign", reason: "why") { step } }`,
    ...byOperators,
  },
  "Mutation.redirectMessage": {
    async prepare(it) {
      it.stray = (await it.home.admin.publish("Paid", { no: `${it.no}-TYPO` })).dispatch.id;
    },
    ask: (it) =>
      `mutation { redirectMessage(id: "${it.stray}", key: "${it.no}", reason: "why") { id } }`,
    ...byOperators,
  },
  "Mutation.actOnCases": {
    ask: (it) => `mutation { actOnCases(ids: "${it.id}", action: PAUSE, reason: "why") { count } }`,
    // Another tenant's admin gets NOT_FOUND as the case's own result.
    ok: ["operate", "admin", "stranger"],
  },
  "Mutation.erase": {
    ask: (it) => `mutation { erase(${key(it)}, texts: "nobody", reason: "why") { whole } }`,
    ok: ["admin"],
    hidden: ["stranger"],
  },
  "Mutation.correctFacts": {
    ask: (it) =>
      `mutation { correctFacts(${key(it)}, facts: { price: 1 }, expectedVersion: ${it.version}, reason: "why") { id } }`,
    ...byOperators,
  },
  "Mutation.resolveAlert": { ask: operate("resolveAlert", (it) => it.alert), ...byOperators },
  "Mutation.reconcileDelivery": {
    // Only those who may decide learn that it is not UNKNOWN.
    ask: (it) => `mutation {
      reconcileDelivery(id: "${it.tasks.notice.delivery.id}", finding: RESEND, reason: "why") { id }
    }`,
    ok: [],
    hidden: byOperators.hidden,
    CONFLICT: byOperators.ok,
  },
  "Query.liveProcessNames": {
    ask: () => "{ liveProcessNames }",
    ok: READERS,
    hidden: ["stranger"],
  },
  "Query.planMigration": {
    ask: (it) =>
      `{ planMigration(input: { process: "SHIPPING", ids: "${it.process}" }) { nodes { state } } }`,
    ok: READERS,
    hidden: ["stranger"],
  },
  // An instance that is not the caller's is answered as one that does not exist, inside the list.
  "Mutation.migrate": {
    ask: (it) =>
      `mutation { migrate(input: { instances: { id: "${it.process}", expectedVersion: 0 }, toRelease: 1, reason: "why" }) { state } }`,
    ok: [...byOperators.ok, "stranger"],
  },
  "Mutation.bindChannel": {
    ask: () => BIND,
    ok: ["admin", "stranger"],
  },
  "Query.channelBindings": {
    prepare: (it) => it.home.admin.get(BIND),
    ask: () => "{ channelBindings { channel } }",
    ...ofReleases,
  },
  "Query.keys": { ask: () => "{ keys { nodes { id } } }", ok: ["admin", "stranger"] },
  "Mutation.createKey": {
    ask: () => `mutation { createKey(subject: "x") { id } }`,
    ok: ["admin", "stranger"],
  },
  "Mutation.revokeKey": {
    ask: (it) => `mutation { revokeKey(id: "${it.keyId}") }`,
    ok: ["admin"],
    hidden: ["stranger"],
  },
  // These give the stranger cases of their own, so they come last.
  "Mutation.publish": {
    ask: (it) => `mutation { publish(input: ${moved(it)}) { duplicate } }`,
    ok: ["shipper", "publish", "admin", "stranger"],
    hidden: ["rival", "partyless"],
  },
  // A member's messages are refused one by one, inside the answer.
  "Mutation.publishMany": {
    ask: (it) => `mutation { publishMany(inputs: [${moved(it)}]) { duplicate } }`,
    ok: ["shipper", "desk", "finance", "publish", "admin", ...OUTSIDERS],
  },
  "Mutation.post": {
    ask: () =>
      `mutation { post(input: { channel: "CHAT", id: "1", sender: "a", thread: "t", text: "hello" }) { id } }`,
    ok: ["publish", "admin", "stranger"],
  },
  ...reportOperations({ ofCase, ofDesk }),
  ...replayOperations({ READERS }),
  ...pauseOperations({ READERS, byOperators }),
  ...tableOperations({ READERS }),
  ...teamOperations({ ANYONE, OUTSIDERS, byDesk, ofStaff }),
  ...scheduleOperations({ READERS }),
};

const node = (id) => (it, selection) => `{ node(id: "${id(it)}") { ${selection} } }`;
const within = (id, type, path) => (it, selection) =>
  `{ node(id: "${id(it)}") { ... on ${type} { ${path.reduceRight((inner, field) => `${field} { ${inner} }`, selection)} } } }`;

/** Each connection is tried through the list that gives it. */
const connections = (names) =>
  Object.fromEntries(
    names.flatMap((name) => [
      [
        `${name}Connection`,
        { fields: `nodes edges pageInfo${name === "Event" ? "" : " totalCount"}` },
      ],
      [`${name}Edge`, { fields: "cursor node" }],
    ]),
  );

/**
 * `fields` are for whoever is given the object, and `only` those that are null but for some. A type
 * with no `ask` is only ever the answer of an operation above, and is given to whoever may run that.
 */
export const FIELDS = {
  Case: {
    ask: node((it) => it.id),
    ...ofCase,
    fields:
      "id type key version facts processInstances events comments files openAlerts unsentDeliveries",
  },
  ProcessInstance: {
    ask: node((it) => it.process),
    ...ofCase,
    fields:
      "id process processVersion releaseNumber version state paused cancellable resumable onResume waitingFor case workflowInstances startedAt endedAt",
    only: { reason: READERS },
  },
  Retry: { fields: "workflow rule alert dismissible" },
  Rewind: { fields: "workflowInstance step dryRun cancels undoes repeats offersAgain warnings" },
  RewindItem: { fields: "name count" },
  CaseActionResult: { fields: "id count errorCode error" },
  Expectation: { fields: "kind text workflow step taskId rule dueAt" },
  Erasure: { fields: "whole recordsChanged filesDeleted" },
  WorkflowInstance: {
    ask: node((it) => it.workflows.QUOTE),
    ...ofCase,
    fields: `id workflow workflowVersion role roleVersion state outcome reason processInstance tasks
      stepCounts cancellable releaseNumber startedAt endedAt`,
    only: { output: [...READERS, "finance"] },
  },
  Task: {
    ask: node((it) => it.tasks.quote.id),
    ok: [...READERS, "finance"],
    fields: `id step stepVersion branch kind skill skillVersion state history held assignee input result
      resultSchema error waitToken dueAt overdue priority parentTaskId evidence executions review delivery
      workflowInstance createdAt endedAt needsSomeoneElse description sentBackBy cancelling hasTimer rewindable`,
  },
  Execution: {
    ask: within((it) => it.tasks.weigh.id, "Task", ["executions"]),
    ...ofDesk,
    fields:
      "attempt state worker executor caseVersion inputHash outputHash error model startedAt endedAt",
  },
  Review: {
    ask: node((it) => it.tasks.checked.review.id),
    ...ofDesk,
    fields: "id version role candidate evidence decision actor reason task",
  },
  Evidence: {
    ask: within((it) => it.tasks.checked.review.id, "Review", ["evidence"]),
    ...ofDesk,
    fields: "id sha256 mediaType size origin url",
  },
  Dispatch: {
    ask: node((it) => it.dispatch),
    ...ofReaders,
    fields: `id message messageId payload thread case kind reason detail keptUntil releaseNumber model
      processInstanceIds taskIds at party reached`,
  },
  Delivery: {
    ask: node((it) => it.tasks.notice.delivery.id),
    ...ofDesk,
    fields: "id channel state payload to bindingVersion attempts receipt error withdrawable task",
  },
  Alert: {
    ask: node((it) => it.alert),
    ...ofDesk,
    fields: "id text role owner case task raisedAt resolvedAt",
  },
  Event: {
    ask: within((it) => it.id, "Case", ["events(first: 500)", "nodes"]),
    ...ofCase,
    fields: `cursor kind at caseVersion caseType caseKey processInstanceId workflowInstanceId taskId data case
      processInstance task handover`,
    only: { actor: READERS },
  },
  PageInfo: {
    ask: within((it) => it.id, "Case", ["events", "pageInfo"]),
    ...ofCase,
    fields: "hasNextPage hasPreviousPage startCursor endCursor",
  },
  Principal: {
    ask: (_, selection) => `{ me { ${selection} } }`,
    ok: ANYONE,
    fields: "tenant subject grants roles party parties",
  },
  Release: {
    ask: (_, selection) => `{ release { ${selection} } }`,
    ...ofReleases,
    fields: "number commit deployedAt deployedBy definitions differences outlines",
  },
  Definition: { fields: "kind name version source ir contract" },
  Deployment: { fields: "release diagnostics changed removed differences migrations" },
  Migration: { fields: "processInstanceId processInstance version state blockers effects" },
  Difference: { fields: "change kind name parts" },
  PartDifference: { fields: "change kind name" },
  MigrationNote: { fields: "code step message" },
  MigrationSurvey: { fields: "process live examined ready blockers" },
  MigrationObstacle: { fields: "code step message instances" },
  Diagnostic: { fields: "severity code message path line column endLine endColumn hint" },
  ...CONSOLE_FIELDS,
  ...PAUSE_FIELDS,
  ...REPORT_FIELDS,
  ...TABLE_FIELDS,
  ...SCHEDULE_FIELDS,
  ...TEAM_FIELDS,
  Evaluation: { fields: "result rows" },
  Claim: {
    fields: "leaseToken taskId skill skillVersion attempt idempotencyKey input facts expiresAt",
  },
  ChannelBinding: { fields: "channel version connector settings" },
  NewKey: { fields: "id key" },
  ApiKey: { fields: "id subject grants roles parties state createdAt expiresAt revokedAt" },
  ApiKeyConnection: { fields: "nodes edges pageInfo" },
  ApiKeyEdge: { fields: "cursor node" },
  Published: { fields: "dispatch duplicate" },
  PublishResult: { fields: "dispatch duplicate errorCode error" },
  PostReceipt: { fields: "id duplicate" },
  ...connections(["Case", "ProcessInstance", "WorkflowInstance", "Task", "Review"]),
  ...connections(["Dispatch", "Delivery", "Alert", "Event", "Migration"]),
};
