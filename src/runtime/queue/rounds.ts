import type pg from "pg";
import type { Host } from "../../executors/host.js";

import type { CaseWrite } from "../../store/cases/case-write.js";
import { type Commit, CommitBatch } from "../../store/cases/commit-batch.js";
import { loadCases } from "../../store/cases/load-cases.js";
import type { Database } from "../../store/database.js";
import { isTransient, wasRolledBack } from "../../store/failures.js";
import { lockCase, shareRelease } from "../../store/locks.js";
import { inTransaction } from "../../store/transaction.js";
import { lockSlots } from "../../store/work/tasks.js";
import type { Feed } from "../feed/feed.js";
import type { ReleaseCache } from "../release-cache.js";
import { databaseAway, isUnavailable, stopping } from "../unavailable.js";
import type { Draft } from "./draft.js";
import { DecisionFault, type Drafter } from "./drafter.js";
import { COMMANDS_PER_WRITE, type Line, LOSSES_BEFORE_LOCK, usesNewestRelease } from "./line.js";
import type { Lines } from "./lines.js";

/** A batch is closed once it is this big, or has kept the thread this long. */
const BATCH_BYTES = 8 * 1024 * 1024;
const BATCH_MS = 40;
/** How long a command waits for a database that is away. */
const PATIENCE_MS = 5000;

/** Where a test can hold a round up, or make it fail. */
export type PausePoint = "before-commit" | "after-commit" | "locked";

export interface RoundServices {
  readonly database: Database;
  readonly releases: ReleaseCache;
  readonly drafter: Drafter;
  readonly feed: Pick<Feed, "committed">;
  readonly log: Host["log"];
  readonly pause?: ((point: PausePoint) => Promise<void> | void) | undefined;
}

/** The steps of the transition protocol. None of them rejects, and each hands its lines back. */
export class Rounds {
  private readonly spareBatches: CommitBatch[] = [];
  private givenUp = false;
  private complainedAt = -Infinity;

  constructor(
    private readonly services: RoundServices,
    private readonly lines: Lines,
    private readonly handBack: (line: Line) => void,
  ) {}

  async load(lines: readonly Line[]): Promise<void> {
    try {
      await this.read(lines);
      for (const line of lines) this.handBack(line);
    } catch (error) {
      for (const line of lines) this.failed(line, error);
    }
  }

  /** Decides the lines that `next` gives, and commits them in one statement. */
  async commit(next: () => Line | undefined): Promise<void> {
    const { database, pause } = this.services;
    const closesAt = performance.now() + BATCH_MS;
    const batch = this.spareBatches.pop() ?? new CommitBatch();
    const drafts: Draft[] = [];
    while (batch.bytes < BATCH_BYTES && performance.now() < closesAt) {
      const line = next();
      if (!line) break;
      const draft = this.decide(line, batch);
      if (draft?.write) drafts.push(draft);
      else this.concludeUnwritten(line, draft);
    }
    let commit: Commit | undefined;
    try {
      if (drafts.length > 0) {
        if (pause) await pause("before-commit");
        commit = await batch.commit(database);
        if (pause) await pause("after-commit");
      }
    } catch (error) {
      for (const draft of drafts) this.failed(draft.line, error, draft);
      return;
    }
    this.spareBatches.push(batch);
    if (commit) this.conclude(drafts, commit);
  }

  /** Waits for the case's lock, and only then reads, decides and writes, so it cannot lose. */
  async alone(line: Line): Promise<void> {
    const { database, pause } = this.services;
    const batch = this.spareBatches.pop() ?? new CommitBatch();
    let draft: Draft | undefined;
    let commit: Commit | undefined;
    try {
      commit = await inTransaction(database.writePool, async (client) => {
        await lockCase(client, line.place.tenant, line.place.address);
        await pause?.("locked");
        if (await this.resolveDoubt(line, client)) return undefined;
        draft = this.decide(line, batch, await this.readLocked(line, client));
        return draft?.write && batch.commit(database, client);
      });
      if (commit) await pause?.("after-commit");
    } catch (error) {
      this.failed(line, error, draft);
      return;
    }
    this.spareBatches.push(batch);
    if (draft && commit) this.conclude([draft], commit);
    else this.concludeUnwritten(line, draft);
  }

  /** Refuses all that still waits. */
  giveUp(): void {
    this.givenUp = true;
    for (const line of this.lines.all()) this.lines.answer(line, line.requests, stopping);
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
    }));
    const loaded = await loadCases(database, requests, client);
    const waits = loaded.map(({ snapshot, release, earlier }, index) => {
      const line = lines[index] as Line;
      line.snapshot = snapshot;
      line.earlier.clear();
      for (const id of requests[index]?.messageIds ?? []) line.earlier.set(id, null);
      for (const dispatch of earlier) line.earlier.set(dispatch.messageId, dispatch);
      return releases.require(line.place.tenant, release, snapshot.state.releases());
    });
    await Promise.all(waits.filter((wait) => wait !== undefined));
    for (const line of lines) Object.assign(line, { confirmedUpTo: sequence, mustLoad: false });
  }

  private decide(line: Line, batch: CommitBatch, slots = 0): Draft | undefined {
    if (!line.snapshot || line.requests.length === 0) return undefined;
    try {
      return this.services.drafter.draft(line, line.snapshot, this.lines.sequence, batch, slots);
    } catch (error) {
      if (!(error instanceof DecisionFault)) throw error;
      line.snapshot = undefined;
      this.lines.answer(line, [error.request], () => asError(error.cause));
      return undefined;
    }
  }

  /** Gives the free slots of the skill that the first command may lease. */
  private async readLocked(line: Line, client: pg.PoolClient): Promise<number> {
    const { tenant } = line.place;
    if (line.requests.some(usesNewestRelease)) {
      this.services.releases.forgetAfter(tenant, await shareRelease(client, tenant));
    }
    const limited = line.requests[0]?.options.limited;
    const taken =
      limited && (await lockSlots(this.services.database, tenant, limited.skill, client));
    await this.read([line], client);
    return Math.max(0, (limited?.concurrency ?? 0) - (taken ?? 0));
  }

  /** Whether the write in doubt did commit, which it did if the stored case descends from it. */
  private async resolveDoubt(line: Line, client: pg.PoolClient): Promise<boolean> {
    const { doubt, snapshot: assumed } = line;
    if (!doubt) return false;
    try {
      await this.read([line], client);
    } finally {
      if (line.snapshot !== assumed) {
        line.doubt = undefined;
        doubt.sequel.abandoned();
      }
    }
    return line.doubt !== undefined;
  }

  private conclude(drafts: readonly Draft[], { id, lost, kinds }: Commit): void {
    const losers = new Set(lost);
    if (id !== null) this.services.feed.committed(id, kinds);
    drafts.forEach((draft, place) => {
      const { line, write, sequence } = draft;
      if (losers.has(place)) {
        line.losses++;
        this.abandon(draft);
      } else {
        line.snapshot?.advance(write as CaseWrite);
        line.confirmedUpTo = sequence;
        this.act(draft);
      }
      this.handBack(line);
    });
  }

  private concludeUnwritten(line: Line, draft: Draft | undefined): void {
    const { doubt } = line;
    line.doubt = undefined;
    if (doubt) this.act(doubt);
    if (draft) this.confirm(draft);
    this.handBack(line);
  }

  /** An outcome that writes nothing counts only on state that is known to be current. */
  private confirm(draft: Draft): void {
    const { line, requests } = draft;
    const unconfirmed = requests.findIndex(({ sequence }) => sequence > line.confirmedUpTo);
    if (unconfirmed === 0) {
      this.abandon(draft);
      return;
    }
    if (unconfirmed > 0) draft.answers.splice(unconfirmed);
    this.act(draft);
  }

  private act(draft: Draft): void {
    const { line, requests, answers, sequel } = draft;
    line.earlier.clear();
    line.losses = line.failures = 0;
    line.suspects = Math.max(0, line.suspects - answers.length);
    this.lines.answer(line, requests, (index) => answers[index]);
    if (line.snapshot) sequel.committed(draft, line.snapshot.state);
  }

  private abandon({ line, write, sequel }: Draft): void {
    sequel.abandoned();
    if (line.snapshot?.stamp === null) line.snapshot = undefined;
    if (write) line.snapshot?.rewind(write);
    line.mustLoad = true;
  }

  /** After an error that leaves it open whether a write has committed, only the case can tell. */
  private setAside(draft: Draft, error: unknown): void {
    const { line, write, changed } = draft;
    if (!write || !changed || wasRolledBack(error)) {
      this.abandon(draft);
      return;
    }
    line.snapshot?.advance(write);
    line.doubt = draft;
  }

  /** A statement that fails is split: into its cases, and then a case into its commands. */
  private failed(line: Line, error: unknown, draft?: Draft): void {
    const wasAlone = line.needsLock;
    if (draft) this.setAside(draft, error);
    line.mustLoad = true;
    if (this.givenUp) return;
    if (isTransient(error) || isUnavailable(error)) {
      this.refuseOverdue(line, error);
    } else if (!wasAlone) {
      line.losses = LOSSES_BEFORE_LOCK;
    } else if (line.suspects === 0) {
      line.suspects = Math.min(line.requests.length, COMMANDS_PER_WRITE);
    } else {
      line.suspects--;
      this.lines.answer(line, line.requests.slice(0, 1), () => asError(error));
    }
    line.busy = false;
    const delayMs = line.failures === 0 ? 0 : Math.min(25 * 2 ** line.failures, 1000);
    line.failures++;
    setTimeout(() => this.givenUp || this.handBack(line), delayMs);
  }

  /** A line is refused whole, so that no command overtakes one that its caller will repeat. */
  private refuseOverdue(failed: Line, error: unknown): void {
    const now = performance.now();
    const sweeps = now - this.complainedAt >= 1000;
    if (sweeps) {
      this.complainedAt = now;
      this.services.log.warn({ err: error }, "The database is not answering");
    }
    for (const line of sweeps ? this.lines.all() : [failed]) {
      const overdue = now - (line.requests[0]?.queuedAt ?? now) >= PATIENCE_MS;
      if (overdue && (line === failed || !line.busy)) {
        this.lines.answer(line, line.requests, databaseAway);
      }
    }
  }
}

function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
