import type { Database, Queryable } from "../store/database.js";
import { readRelease, readSourceStamps } from "../store/deploy/releases.js";
import { readFilesOf } from "../store/erasure/files.js";
import { EvidenceStore } from "../store/evidence.js";
import { matchingAmong } from "../store/finding/case-filter.js";
import { countCases, findCases } from "../store/finding/find-cases.js";
import { createKey, findKeys, findReleaseNumbers, readKeyPage, revokeKey } from "../store/keys.js";
import { listBindings } from "../store/outbox/bindings.js";
import { readCase } from "../store/read-case.js";
import { readCasesAt, readCasesById, readLargeCases, readSomeFacts } from "../store/reads/cases.js";
import { readCasesMentioning, readSeenEvidence } from "../store/reads/citations.js";
import { readEditedFacts } from "../store/reads/edited-facts.js";
import { readEventSights } from "../store/reads/event-sights.js";
import { seesFewCases } from "../store/reads/few-cases.js";
import { countList, readList } from "../store/reads/lists.js";
import { readDispatch, readHeldOnce, readPosts } from "../store/reads/messages.js";
import { liveProcessNames } from "../store/reads/migration.js";
import { readActors, readEnding, readHolds } from "../store/reads/obstacles.js";
import {
  countHappenings,
  countLiveWorkflows,
  countOpenSteps,
  countOverdueTasks,
  countProcesses,
  countSteps,
  findOverdueTasks,
} from "../store/reads/overview.js";
import { listReleases } from "../store/reads/releases.js";
import { readPastTasks, readTakenMessages } from "../store/reads/rewind-history.js";
import { countChildren, readChildren, readLargeSeen, readRows } from "../store/reads/rows.js";
import { readTrouble } from "../store/reads/trouble.js";
import { countCasesBehind, findCasesBehind, readReport } from "../store/reports/read-report.js";
import { countWorkload, readRejections, readStepDocs } from "../store/reads/teamwork.js";
import { listTableVersions } from "../store/tables/read-versions.js";
import { countPausedInstances, findPausedInstances, readPauses } from "../store/work/pauses.js";
import type { Limits } from "../values/limits.js";
import { deploy } from "./deploy/deploy.js";
import type { Engine } from "./engine.js";
import { explainWaiting } from "./explain.js";
import type { Feed } from "./feed/feed.js";
import { requireOldNames } from "./migration/old-names.js";
import { planMigrations } from "./migration/plan.js";
import { surveyMigrations } from "./migration/survey.js";
import type { BindRequest } from "./outbox/bind-channel.js";
import { ReportRunner } from "./reports/report-runner.js";
import { readRecordingIndex, readRecordings } from "./read-recordings.js";
import { readTable } from "./tables/find-table.js";
import { loadTable } from "./tables/load-table.js";

/** All that the API may ask of the database. It changes cases only through the engine. */
export type ApiStore = ReturnType<typeof apiStore>;

export interface ApiStoreServices {
  readonly database: Database;
  readonly engine: Engine;
  readonly feed: Feed;
  readonly limits: Limits;
}

export function apiStore(services: ApiStoreServices) {
  const { database, limits } = services;
  const onPool = <Rest extends unknown[], Result>(
    run: (client: Queryable, ...rest: Rest) => Result,
  ) => given(database.pool, run);
  const reports = new ReportRunner(database, limits);
  return {
    // Each of these gives only what its viewer may see.
    findCases: given({ pool: database.pool, limits }, findCases),
    countCases: given({ pool: database.pool, limits }, countCases),
    matchingAmong: onPool(matchingAmong),
    readCasesAt: onPool(readCasesAt),
    readSomeFacts: onPool(readSomeFacts),
    readCasesById: onPool(readCasesById),
    readLargeCases: onPool(readLargeCases),
    readCasesMentioning: onPool(readCasesMentioning),
    readSeenEvidence: onPool(readSeenEvidence),
    readEventSights: onPool(readEventSights),
    seesFewCases: onPool(seesFewCases),
    countList: onPool(countList),
    readList: onPool(readList),
    readDispatch: onPool(readDispatch),
    readHeldOnce: onPool(readHeldOnce),
    readPosts: onPool(readPosts),
    countHappenings: onPool(countHappenings),
    countLiveWorkflows: onPool(countLiveWorkflows),
    countOpenSteps: onPool(countOpenSteps),
    countOverdueTasks: onPool(countOverdueTasks),
    countProcesses: onPool(countProcesses),
    countWorkload: onPool(countWorkload),
    countSteps: onPool(countSteps),
    findOverdueTasks: onPool(findOverdueTasks),
    countChildren: onPool(countChildren),
    readChildren: onPool(readChildren),
    readLargeSeen: onPool(readLargeSeen),
    readRows: onPool(readRows),
    readReport: reports.paced(readReport),
    findCasesBehind: reports.paced(findCasesBehind),
    countCasesBehind: reports.paced(countCasesBehind),
    readTrouble: onPool(readTrouble),

    // For these, the caller checks access.
    readRelease: onPool(readRelease),
    readSourceStamps: onPool(readSourceStamps),
    createKey: onPool(createKey),
    findKeys: onPool(findKeys),
    findReleaseNumbers: onPool(findReleaseNumbers),
    readKeyPage: onPool(readKeyPage),
    revokeKey: onPool(revokeKey),
    liveProcessNames: onPool(liveProcessNames),
    readEditedFacts: onPool(readEditedFacts),
    readFilesOf: onPool(readFilesOf),
    readRejections: onPool(readRejections),
    readStepDocs: onPool(readStepDocs),
    readActors: onPool(readActors),
    readPastTasks: onPool(readPastTasks),
    readTakenMessages: onPool(readTakenMessages),
    readEnding: onPool(readEnding),
    readHolds: onPool(readHolds),
    countPausedInstances: onPool(countPausedInstances),
    readPauses: onPool(readPauses),
    findPausedInstances: onPool(findPausedInstances),
    requireOldNames: onPool(requireOldNames),
    listBindings: given(database, listBindings),
    listReleases: given(database, listReleases),
    readCase: given(database, readCase),
    deploy: given(services, deploy),
    listTableVersions: given(database, listTableVersions),
    readTable: given(services, readTable),
    readRecordingIndex: given(services, readRecordingIndex),
    readRecordings: given(services, readRecordings),
    loadTable: given(services, loadTable),
    explainWaiting: given(services, explainWaiting),
    planMigrations: given(services, planMigrations),
    surveyMigrations: given(services, surveyMigrations),
    evidence: new EvidenceStore(database.pool, limits),
    /** The connectors are loaded only when they are needed. */
    async bindChannel(request: BindRequest) {
      return (await import("./outbox/bind-channel.js")).bindChannel(services, request);
    },
  };
}

function given<First, Rest extends unknown[], Result>(
  first: First,
  run: (first: First, ...rest: Rest) => Result,
): (...rest: Rest) => Result {
  return (...rest) => run(first, ...rest);
}
