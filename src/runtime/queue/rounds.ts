import type pg from "pg";
import { KeptNotLoaded } from "../../kernel/state.js";
import { type Commit, CommitBatch } from "../../store/cases/commit-batch.js";
import { loadCases } from "../../store/cases/load-cases.js";
import { Snapshot } from "../../store/cases/snapshot.js";
import type { Database } from "../../store/database.js";
import { lockCase, shareRelease, tryLockCases } from "../../store/locks.js";
import { inTransaction } from "../../store/transaction.js";
import { lockSlots } from "../../store/work/tasks.js";
import type { ReleaseCache } from "../release-cache.js";
import type { Draft } from "./draft.js";
import { DecisionFault, type Drafter } from "./drafter.js";
import { type Line, LOSSES_BEFORE_LOCK, usesNewestRelease } from "./line.js";
import type { Lines } from "./lines.js";
import { Openers } from "./openers.js";
import { asError, type Verdicts, type VerdictServices } from "./verdicts.js";

/** A batch is closed once it is this big, or has kept the thread this long. */
const BATCH_BYTES = 8 * 1024 * 1024;
const BATCH_MS = 40;

/** Where a test can hold a round up, or make it fail. */
export type PausePoint = "before-commit" | "after-commit" | "locked";

export interface RoundServices extends VerdictServices {
  readonly database: Database;
  readonly releases: ReleaseCache;
  readonly drafter: Drafter;
  readonly pause?: ((point: PausePoint) => Promise<void> | void) | undefined;
}

/** The steps of the transition protocol. None of them rejects, and each hands its lines back. */
export class Rounds {
  private readonly openers = new Openers();
  private readonly spareBatches: CommitBatch[] = [];

  constructor(
    private readonly services: RoundServices,
    private readonly lines: Lines,
    private readonly verdicts: Verdicts,
  ) {}

  async load(taken: Iterable<Line>): Promise<void> {
    const lines: Line[] = [];
    for (const line of taken) {
      if (line.snapshot || line.mustLoad || !this.openers.opens(line)) {
        lines.push(line);
      } else {
        line.snapshot = Snapshot.absent(line.place.address);
        this.verdicts.handBack(line);
      }
    }
    if (lines.length === 0) return;
    try {
      await this.read(lines);
      for (const line of lines) this.verdicts.handBack(line);
    } catch (error) {
      for (const line of lines) this.verdicts.failed(line, error);
    }
  }

  /** Decides as many of the lines as fit a batch, and commits them in one statement. */
  async commit(lines: Iterator<Line, void>): Promise<void> {
    const { database, pause } = this.services;
    const batch = this.spareBatches.pop() ?? new CommitBatch();
    const drafts: Draft[] = [];
    for (const [line, draft] of this.fill(batch, lines)) {
      if (draft?.write) drafts.push(draft);
      else this.verdicts.concludeUnwritten(line, draft);
    }
    let commit: Commit | undefined;
    try {
      if (drafts.length > 0) {
        if (pause) await pause("before-commit");
        commit = await batch.commit(database);
        if (pause) await pause("after-commit");
      }
    } catch (error) {
      for (const draft of drafts) this.verdicts.failed(draft.line, error, draft);
      return;
    }
    this.spareBatches.push(batch);
    if (commit) this.verdicts.conclude(drafts, commit);
  }

  /** Waits for the case's lock, and only then reads, decides and writes, so it cannot lose. */
  alone(line: Line): Promise<void> {
    const { database, releases } = this.services;
    const { tenant, address } = line.place;
    return this.underLock([line], async (client) => {
      await lockCase(client, tenant, address);
      if (line.requests.some(usesNewestRelease)) {
        releases.forgetAfter(tenant, await shareRelease(client, tenant));
      }
      const limited = line.requests[0]?.options.limited;
      if (!limited) return { held: [line], slots: 0 };
      const taken = await lockSlots(database, tenant, limited.skill, client);
      return { held: [line], slots: Math.max(0, limited.concurrency - taken) };
    });
  }

  /** Looks into the writes of a statement that gave no answer. A case that is locked goes alone. */
  resolveDoubts(lines: readonly Line[]): Promise<void> {
    return this.underLock(lines, async (client) => {
      const locked = await tryLockCases(
        client,
        lines.map(({ place }) => place),
      );
      for (const line of lines.filter((_, index) => !locked[index]))
        line.losses = LOSSES_BEFORE_LOCK;
      return { held: lines.filter((_, index) => locked[index]), slots: 0 };
    });
  }

  /**
   * A write in doubt that turns out not to have committed is decided again before the lock is let
   * go, so that its statement cannot still win if it arrives late.
   */
  private async underLock(
    lines: readonly Line[],
    lock: (client: pg.PoolClient) => Promise<{ held: readonly Line[]; slots: number }>,
  ): Promise<void> {
    const { database, pause } = this.services;
    const batch = this.spareBatches.pop() ?? new CommitBatch();
    const decided = new Map<Line, Draft | undefined>();
    const drafts: Draft[] = [];
    let commit: Commit | undefined;
    try {
      await inTransaction(database.writePool, async (client) => {
        const { held, slots } = await lock(client);
        await pause?.("locked");
        await this.read(held, client);
        for (const line of held) decided.set(line, undefined);
        const certain = held.filter(({ doubt }) => !doubt);
        for (const [line, draft] of this.fill(batch, certain.values(), slots)) {
          decided.set(line, draft);
          if (draft?.write) drafts.push(draft);
        }
        if (drafts.length > 0) commit = await batch.commit(database, client);
      });
      if (commit) await pause?.("after-commit");
    } catch (error) {
      for (const line of lines) this.verdicts.failed(line, error, decided.get(line));
      return;
    }
    this.spareBatches.push(batch);
    if (commit) this.verdicts.conclude(drafts, commit);
    for (const line of lines) {
      const draft = decided.get(line);
      if (!decided.has(line)) this.verdicts.handBack(line);
      else if (!draft?.write) this.verdicts.concludeUnwritten(line, draft);
    }
  }

  private async read(lines: readonly Line[], client?: pg.PoolClient): Promise<void> {
    const { database, releases } = this.services;
    const { sequence } = this.lines;
    const requests = lines.map((line) => ({
      tenant: line.place.tenant,
      address: line.place.address,
      known: line.snapshot,
      insist: line.doubt !== undefined,
      messageIds: line.messageIds(),
      mostKept: line.mostKept,
    }));
    const loaded = await loadCases(database, requests, client);
    const waits = loaded.map(({ snapshot, release, earlier }, index) => {
      const line = lines[index] as Line;
      // A write in doubt has committed only if the stored case descends from it.
      if (line.doubt && snapshot !== line.snapshot) {
        line.doubt.sequel.abandoned();
        line.doubt = undefined;
      }
      if (!line.snapshot) this.openers.note(line, snapshot.stamp !== null);
      line.snapshot = snapshot;
      line.earlier = new Map(requests[index]?.messageIds.map((id) => [id, null]));
      for (const dispatch of earlier) line.earlier.set(dispatch.messageId, dispatch);
      return releases.require(line.place.tenant, release, snapshot.state.releases());
    });
    await Promise.all(waits.filter((wait) => wait !== undefined));
    for (const line of lines) Object.assign(line, { confirmedUpTo: sequence, mustLoad: false });
  }

  /** Takes lines, and decides them, until the batch is full. */
  private *fill(batch: CommitBatch, lines: Iterator<Line, void>, slots = 0) {
    const closesAt = performance.now() + BATCH_MS;
    do {
      const { value: line } = lines.next();
      if (!line) return;
      yield [line, this.decide(line, batch, slots)] as const;
    } while (batch.bytes < BATCH_BYTES && performance.now() < closesAt);
  }

  private decide(line: Line, batch: CommitBatch, slots: number): Draft | undefined {
    if (!line.snapshot || line.requests.length === 0) return undefined;
    try {
      return this.services.drafter.draft(line, line.snapshot, this.lines.sequence, batch, slots);
    } catch (error) {
      if (!(error instanceof DecisionFault)) throw error;
      line.snapshot = undefined;
      // What the line has confirmed, and the messages that it takes for stored, go with that state.
      line.mustLoad = true;
      if (error.cause instanceof KeptNotLoaded) line.needsKept = true;
      else this.lines.answer(line, [error.request], () => asError(error.cause));
      return undefined;
    }
  }
}
