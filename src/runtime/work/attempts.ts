import { startAttempt } from "../../executors/attempt.js";
import type { AttemptReport, RunningAttempt } from "../../executors/host.js";
import type { Attempt } from "../../kernel/outcome.js";
import type { Id } from "../../kernel/rows.js";
import { NewerFormat } from "../../store/formats.js";
import { findLostLeases, type TaskKey } from "../../store/work/tasks.js";
import { Refusal } from "../../values/refusal.js";
import { ByteWindow } from "../byte-window.js";
import { caseFields } from "../error-case.js";
import { retryWhileUnavailable } from "../retry.js";
import { ShortLivedMap } from "../short-lived-map.js";
import type { Permit } from "../admission/admission.js";
import type { CaseRef } from "../case-ref.js";
import { traceAttempt } from "../tracing.js";
import { waitAtMost } from "../wait-at-most.js";
import type { Services } from "./services.js";
import { StartPacer } from "./start-pacer.js";

/** Most attempts end before it is worth asking whether their lease still holds. */
const CHECK_AFTER_MS = 500;
/** How much of one tenant's large results may be unpacked and waiting for their commits. */
const UNPACKED_BYTES = 16 * 1024 * 1024;

/** By state. Counted here, since a worker runs attempts before its metrics have been loaded. */
export const endedAttempts = new Map<string, number>();

interface Running extends TaskKey {
  readonly token: string;
  readonly handle: RunningAttempt;
  readonly startedAt: number;
  /** The kernel has ended it, or soon will, so there is nothing to report. */
  lost: boolean;
}

/** The attempts that this process runs, from their lease until their end has been committed. */
export class Attempts {
  private readonly running = new ShortLivedMap<Running>();
  private readonly starts = new StartPacer();
  /** By tenant. */
  private readonly unpacked = new Map<string, ByteWindow>();
  private unfinished = 0;
  private onIdle: (() => void) | undefined;
  private readonly stopping = new AbortController();

  constructor(private readonly services: Services) {}

  async run(caseRef: CaseRef, caseId: Id, attempt: Attempt, permit: Permit): Promise<void> {
    const { config, host, releases, restore } = this.services;
    const { tenant, address } = caseRef;
    const { taskId, token, task } = attempt;
    const { linked } = releases.loaded(tenant).get(task.release);
    const start = (): RunningAttempt => {
      const why = permit.begin();
      if (why) return { report: Promise.resolve({ end: { state: "WITHDRAWN", why } }), abort() {} };
      return traceAttempt(caseRef, attempt, () =>
        startAttempt(config, host, { tenant, address, caseId, linked }, attempt),
      );
    };
    const turn = attempt.skill.unrepeatable
      ? retryWhileUnavailable(restore.check, this.stopping.signal)
      : this.starts.next();
    const handle = turn ? startUnless(turn, start) : start();
    const startedAt = performance.now();
    const running = { tenant, caseId, taskId, token, handle, startedAt, lost: false };
    this.running.add(token, running);
    this.unfinished++;
    const report = await handle.report;
    const { state } = report.end;
    endedAttempts.set(state, (endedAttempts.get(state) ?? 0) + 1);
    if (state === "FAILED" || state === "TIMED_OUT") {
      // Its error may quote its input, and so is only in the audit.
      const about = { step: task.step, skill: task.skill, attempt: attempt.attempt, state };
      host.log.info({ ...caseFields(caseRef), ...about }, "An attempt did not succeed");
    }
    this.running.delete(token);
    permit.endRun(report.packed?.bytes);
    if (!running.lost) await this.unpackAndRecord(caseRef, attempt, report);
    permit.release();
    if (--this.unfinished === 0) this.onIdle?.();
  }

  lose(token: string): void {
    const running = this.running.get(token);
    if (!running) return;
    running.lost = true;
    running.handle.abort();
  }

  giveUp(token: string): void {
    this.running.get(token)?.handle.abort();
  }

  loseAll(): void {
    for (const { token } of this.running.values()) this.lose(token);
  }

  /** Aborts those that another process has ended. */
  async checkLeases(workerId: string): Promise<void> {
    const before = performance.now() - CHECK_AFTER_MS;
    const slow = this.running.values().filter(({ startedAt }) => startedAt < before);
    if (slow.length === 0) return;
    const lost = new Set(await findLostLeases(this.services.database, workerId, slow));
    slow.forEach(({ token }, index) => lost.has(index) && this.lose(token));
  }

  /** Waits for them to end, and gives up those that outlast `waitMs`. */
  async drain(waitMs: number): Promise<void> {
    await this.idle(waitMs);
    for (const { handle } of this.running.values()) handle.abort();
    await this.idle(2000);
    this.stopping.abort();
  }

  private async idle(waitMs: number): Promise<void> {
    if (this.unfinished === 0) return;
    await waitAtMost(waitMs, new Promise<void>((resolve) => (this.onIdle = resolve)));
  }

  private unpackAndRecord(caseRef: CaseRef, attempt: Attempt, report: AttemptReport) {
    if (!report.packed) return this.record(caseRef, attempt, report);
    const { packed, ...rest } = report;
    return this.withRoom(caseRef.tenant, packed.bytes, () => {
      const end = { ...rest.end, result: packed.unpack() };
      return this.record(caseRef, attempt, { ...rest, end });
    });
  }

  private async withRoom(tenant: string, bytes: number, work: () => Promise<void>): Promise<void> {
    const window = this.unpacked.get(tenant) ?? new ByteWindow(UNPACKED_BYTES);
    this.unpacked.set(tenant, window);
    await window.enter(bytes);
    await work();
    window.leave(bytes);
    if (window.isEmpty) this.unpacked.delete(tenant);
  }

  /** A result outlives a database that is away. One that cannot be stored fails its attempt. */
  private async record(caseRef: CaseRef, attempt: Attempt, report: AttemptReport): Promise<void> {
    const { queue, newerFormats } = this.services;
    const { taskId, token } = attempt;
    const command = { kind: "endAttempt", taskId, token, ...report } as const;
    const submit = () =>
      queue.submit(caseRef, command).catch((error) => {
        if (!(error instanceof NewerFormat)) throw error;
        return newerFormats.passOn(caseRef, error, command);
      });
    const { signal } = this.stopping;
    try {
      await (signal.aborted ? submit() : retryWhileUnavailable(submit, signal));
    } catch (error) {
      if (error instanceof Refusal || error === signal.reason) return;
      this.services.report(error);
      if (report !== NOT_STORED) return this.record(caseRef, attempt, NOT_STORED);
    }
  }
}

/** Waits for the turn, which says true if the database is a restored copy, or fails if it cannot tell. */
function startUnless(turn: Promise<boolean | void>, start: () => RunningAttempt): RunningAttempt {
  let running: RunningAttempt | undefined;
  let isAborted = false;
  const report = turn
    .catch(() => true)
    .then((restored) => (restored || isAborted ? NOT_STARTED : (running = start()).report));
  return { report, abort: () => (running ? running.abort() : (isAborted = true)) };
}

const NOT_STARTED: AttemptReport = { end: { state: "CANCELLED" } };

const NOT_STORED: AttemptReport = {
  end: {
    state: "FAILED",
    error: "The attempt's outcome could not be stored. The worker's log says why.",
    code: "NOT_STORED",
    retryable: true,
  },
};
