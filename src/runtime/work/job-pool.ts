import { EventEmitter } from "node:events";
import { Logger, runTaskList, type Task, type WorkerPool } from "graphile-worker";
import { isTransient } from "../../store/failures.js";
import { type FormatKind, FORMATS, NewerFormat } from "../../store/formats.js";
import { jobConnections } from "../../store/work/job-connections.js";
import { ANY_WORKER, type CaseJob, jobFor, jobForFormat } from "../../store/work/jobs.js";
import { Refusal } from "../../values/refusal.js";
import { caseRefOf } from "../case-ref.js";
import type { Loop } from "../loops.js";
import { isUnavailable } from "../unavailable.js";
import { waitAtMost } from "../wait-at-most.js";
import type { Services } from "./services.js";

/** A job lasts only until its case's next commit; this many make a full batch. */
const JOBS_AT_ONCE = 256;
const STOPPING_MS = 3000;

/** What older workers pass on to this one. Every build reads format 1. */
const FORMAT_JOBS = (Object.keys(FORMATS) as FormatKind[]).flatMap((kind) =>
  Array.from({ length: FORMATS[kind] - 1 }, (_, index) =>
    jobForFormat({ kind, format: index + 2 }),
  ),
);

/**
 * Takes Graphile Worker's jobs, each of which says "run what is ready on this case". A job is
 * harmless if it runs twice, late or never, so none is retried. The exception is one that brings the
 * outcome of an older worker's attempt.
 */
export class JobPool {
  readonly id: string;
  /** The pool also stops by itself after a fatal error, as when PostgreSQL restarts. */
  isStopping = false;
  private readonly pool: WorkerPool;

  constructor(
    { database, deadRows, queue, host, restore, newerFormats, report }: Services,
    workerId: string,
    loop: Loop,
  ) {
    const wake =
      (cause: "job" | undefined): Task =>
      async (payload) => {
        if (restore.isRestored) return;
        const [tenant, type, key, command] = payload as CaseJob;
        const caseRef = caseRefOf(tenant, { type, key });
        try {
          await queue.submit(caseRef, command ?? { kind: "wake" }, { reload: true, cause });
        } catch (error) {
          if (error instanceof NewerFormat)
            await newerFormats.passOn(caseRef, error, command).catch(report);
          else if (command && isUnavailable(error)) throw error;
          else report(error);
        }
      };
    const tasks = Object.fromEntries(
      [ANY_WORKER, ...FORMAT_JOBS].map((name) => [name, wake("job")]),
    );
    const events = new EventEmitter().once("pool:gracefulShutdown", () => (this.isStopping = true));
    let hasFetched = false;
    events.on("localQueue:getJobs:complete", () => {
      hasFetched = true;
      loop.succeeded();
    });
    const worker = {
      events,
      concurrentJobs: JOBS_AT_ONCE,
      localQueue: { size: JOBS_AT_ONCE },
      completeJobBatchDelay: 20,
      failJobBatchDelay: 20,
      pollInterval: 1000,
      preparedStatements: database.preparedStatements,
    };
    const logger = new Logger(() => (level, message, meta) => {
      if (`${level}` !== "error") return;
      host.log.debug({ from: "graphile-worker" }, message);
      // Only its log tells of its own statements' errors. A refusal comes from a job, which is retried.
      const error = meta?.["error"] ?? meta?.["fatalError"];
      if (!error || error instanceof Refusal) return;
      loop.failed(error);
      // If its first look-up of the jobs' identifiers fails, it remembers that and never asks again.
      // After an outage it waits for up to minutes, and may have locked jobs that it never heard of.
      // The worker makes a new pool with its next heartbeat, and unlocks the jobs of this one.
      if (!hasFetched || isTransient(error)) void this.stop();
    });
    this.pool = runTaskList(
      { logger, noHandleSignals: true, preset: { worker } },
      { ...tasks, [jobFor(workerId)]: wake(undefined) },
      jobConnections(database.jobPool, {
        takeJobs: (take) =>
          deadRows.readQueue("jobs", take, ({ rows }) => rows.map((job) => job.run_at.getTime())),
        isStopping: () => this.isStopping,
      }),
    );
    this.id = this.pool.id;
    this.pool.promise.catch(() => {});
  }

  async stop(): Promise<void> {
    if (this.isStopping) return;
    // With the database away it would keep trying for minutes.
    await waitAtMost(STOPPING_MS, Promise.allSettled([this.pool.gracefulShutdown()]));
  }
}
