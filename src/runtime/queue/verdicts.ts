import type { Host } from "../../executors/host.js";
import type { CaseWrite } from "../../store/cases/case-write.js";
import type { Commit } from "../../store/cases/commit-batch.js";
import type { Vacuum } from "../../store/cases/vacuum.js";
import { isTransient, wasRolledBack } from "../../store/failures.js";
import type { Feed } from "../feed/feed.js";
import { databaseAway, isUnavailable, stopping } from "../unavailable.js";
import type { Draft } from "./draft.js";
import { COMMANDS_PER_WRITE, type Line, LOSSES_BEFORE_LOCK } from "./line.js";
import type { Lines } from "./lines.js";

/** How long a command waits for a database that is away. */
const PATIENCE_MS = 5000;

export interface VerdictServices {
  readonly feed: Pick<Feed, "committed">;
  readonly vacuum: Vacuum;
  readonly log: Host["log"];
}

/** What becomes of a line when its round has won, lost or failed. Each hands the line back. */
export class Verdicts {
  private givenUp = false;
  private complainedAt = -Infinity;

  constructor(
    private readonly services: VerdictServices,
    private readonly lines: Lines,
    readonly handBack: (line: Line) => void,
  ) {}

  /** Refuses all that still waits. */
  giveUp(): void {
    this.givenUp = true;
    for (const line of this.lines.all()) this.lines.answer(line, line.requests, stopping);
  }

  conclude(drafts: readonly Draft[], { id, winners, kinds, spent }: Commit): void {
    this.services.vacuum.note(spent);
    if (id !== null) this.services.feed.committed(id, kinds);
    for (const draft of drafts) {
      const { line, sequence } = draft;
      const write = draft.write as CaseWrite;
      if (winners && !winners.has(write.stamp)) {
        line.losses++;
        this.abandon(draft);
      } else {
        line.snapshot?.advance(write);
        line.confirmedUpTo = sequence;
        this.act(draft);
      }
      this.handBack(line);
    }
  }

  concludeUnwritten(line: Line, draft: Draft | undefined): void {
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
    line.earlier = undefined;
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
  failed(line: Line, error: unknown, draft?: Draft): void {
    const wasAlone = line.next === "alone";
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

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
