import { randomUUID } from "node:crypto";
import type { Command } from "../../kernel/commands.js";
import { decide } from "../../kernel/decide.js";
import type { Changes, Outcome, Releases } from "../../kernel/outcome.js";
import type { Id, TaskRow, Time } from "../../kernel/rows.js";
import type { WriteRequest } from "../../store/cases/case-write.js";
import type { CommitBatch } from "../../store/cases/commit-batch.js";
import type { Snapshot } from "../../store/cases/snapshot.js";
import { Refusal } from "../../values/refusal.js";
import type { Clock } from "../clock.js";
import type { ReleaseCache } from "../release-cache.js";
import type { Draft, Sequel } from "./draft.js";
import {
  COMMANDS_PER_WRITE,
  type Line,
  messageIdOf,
  type Place,
  type Request,
  usesNewestRelease,
} from "./line.js";

/** A case stops taking commands into one write once it has this many events. */
const EVENTS_PER_WRITE = 4000;

/** The kernel threw, so the state that it was given is no longer to be trusted. */
export class DecisionFault extends Error {
  constructor(
    readonly request: Request,
    cause: unknown,
  ) {
    super("A command could not be decided", { cause });
  }
}

/** Decides a line's waiting commands, as many as may share a write. */
export class Drafter {
  private lastId: Id = 0;

  constructor(
    private readonly releases: ReleaseCache,
    private readonly clock: Clock,
    private readonly sequelOf: (place: Place) => Sequel,
  ) {}

  /** `slots` are the free ones of the first request's limited skill. Throws a `DecisionFault`. */
  draft(
    line: Line,
    snapshot: Snapshot,
    sequence: number,
    batch: CommitBatch,
    slots: number,
  ): Draft {
    const sequel = this.sequelOf(line.place);
    // prettier-ignore
    const draft: Draft = {
      line, sequel, sequence, write: undefined,
      requests: [], answers: [], changed: false, started: [], ended: [],
    };
    const changes: Changes[] = [];
    const releases = this.releases.loaded(line.place.tenant);
    const now = this.clock.now();
    const most = line.suspects > 0 ? 1 : COMMANDS_PER_WRITE;
    let events = 0;
    try {
      for (const request of line.requests) {
        const later = draft.requests.length > 0;
        if (later && (request.options.limited || line.lacksId(request))) break;
        draft.requests.push(request);
        const outcome = this.decide(draft, snapshot, releases, request, now, slots);
        if (outcome.changes) changes.push(outcome.changes);
        for (const attempt of outcome.started) draft.started.push(attempt);
        for (const token of outcome.ended) draft.ended.push(token);
        const { answer, started } = outcome;
        if (answer === "again") break;
        draft.answers.push(
          answer instanceof Refusal
            ? answer
            : Object.assign({ case: snapshot.state.case, started }, answer),
        );
        events += outcome.changes?.events.length ?? 0;
        if (draft.requests.length === most || events >= EVENTS_PER_WRITE) break;
      }
      draft.changed = changes.length > 0;
      const request = this.writeOf(draft, snapshot, changes, releases, now);
      draft.write = request && batch.add(request);
    } catch (error) {
      sequel.abandoned();
      throw new DecisionFault(draft.requests.at(-1) as Request, error);
    }
    return draft;
  }

  private decide(
    { line, sequel }: Draft,
    { state }: Snapshot,
    releases: Releases,
    request: Request,
    now: Time,
    slots: number,
  ): Outcome {
    let command: Command;
    try {
      request.options.guard?.(state.case);
      command = commandOf(request, releases, slots);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { changes: null, answer: error, started: [], ended: [], blocks: [] };
    }
    const messageId = messageIdOf(command);
    const firstId = Math.max(now * 1000, this.lastId + 1);
    const outcome = decide(releases, state, command, {
      now,
      seed: randomUUID(),
      firstId,
      earlier: messageId === undefined ? undefined : (line.earlier?.get(messageId) ?? undefined),
      worker: sequel.worker(request, slots),
    });
    // A case whose time is ahead of the clock must not drag the ids of the others along.
    this.lastId = Math.max(firstId, Math.min(state.case.ledger.lastId, firstId + 1000));
    for (const dispatch of outcome.changes?.dispatches ?? []) {
      (line.earlier ??= new Map()).set(dispatch.messageId, dispatch);
    }
    return outcome;
  }

  private writeOf(
    draft: Draft,
    snapshot: Snapshot,
    changes: readonly Changes[],
    releases: Releases,
    now: Time,
  ): WriteRequest | undefined {
    const { requests, sequel, line } = draft;
    // The scheduler has put off the wake of a case that it made a job for, which must be set right.
    const rearms =
      snapshot.stamp !== null && requests.some(({ options }) => options.cause === "job");
    const { wakeAt, jobs } = sequel.plan(draft, snapshot.state, now);
    if (changes.length === 0 && !rearms) return undefined;
    return {
      tenant: line.place.tenant,
      snapshot,
      changes,
      release: requests.some(usesNewestRelease) ? releases.current.number : undefined,
      now,
      wakeAt,
      jobs,
      isLimited: (task) => concurrencyOf(releases, task) !== undefined,
    };
  }
}

function commandOf({ command, options }: Request, releases: Releases, slots: number): Command {
  const { reading, limited } = options;
  if (reading && reading.release !== releases.current.number) {
    return reading.again(releases.current);
  }
  if (limited && command.kind === "claim") {
    return { ...command, taskIds: command.taskIds.slice(0, slots) };
  }
  return command;
}

function concurrencyOf(releases: Releases, { release, skill }: TaskRow): number | undefined {
  return skill === null
    ? undefined
    : releases.get(release).linked.find("skill", skill)?.concurrency;
}
