import type { Command } from "../../kernel/commands.js";
import type { Limits } from "../../values/limits.js";
import type { Executed } from "../engine.js";
import { stopping } from "../unavailable.js";
import { waitAtMost } from "../wait-at-most.js";
import { FairQueue } from "./fair-queue.js";
import type { Line, Place, RequestOptions } from "./line.js";
import { Lines } from "./lines.js";
import { Rounds, type RoundServices } from "./rounds.js";
import { Verdicts } from "./verdicts.js";

/** The most cases in one statement. */
const BATCH_CASES = 256;
/** Fewer than this are not worth a statement of their own while another is in flight. */
const SMALL_BATCH = 16;
/** With this many waiting to commit, loads only keep pace, since each loaded case takes memory. */
const READ_AHEAD = 2 * BATCH_CASES;

/** One kind of round, and the lines that wait for it. */
interface Stage {
  readonly waiting: FairQueue<Line>;
  /** How many rounds may be under way at once. */
  readonly lanes: number;
  readonly start: (stage: Stage) => Promise<void>;
  active: number;
}

/**
 * Commands for one case wait in line, and lines go through rounds together: a load, if need be, and
 * then a commit. There is no timer: a round takes what came while the one before was in flight.
 */
export class CaseQueue {
  private readonly lines: Lines;
  private readonly rounds: Rounds;
  private readonly verdicts: Verdicts;
  private readonly stages: Record<Line["next"], Stage> = {
    load: stage(2, (it) => {
      const most = this.loadsAllowed;
      this.loadsEarned = 0;
      return this.rounds.load(take(it, most));
    }),
    commit: stage(2, (it) =>
      this.rounds.commit(take(it, this.shareOf(it), () => this.loadsEarned++)),
    ),
    doubt: stage(1, (it) => this.rounds.resolveDoubts([...take(it, BATCH_CASES)])),
    alone: stage(4, (it) => this.rounds.alone(take(it, 1).next().value as Line)),
  };
  /** The cases that commits have taken since the last load. */
  private loadsEarned = 0;
  private pumping = false;
  private closed = false;
  private onIdle: (() => void) | undefined;

  constructor(services: RoundServices, limits: Limits) {
    this.lines = new Lines(limits, (line) => this.route(line));
    this.verdicts = new Verdicts(services, this.lines, (line) => this.route(line));
    this.rounds = new Rounds(services, this.lines, this.verdicts);
  }

  submit(place: Place, command: Command, options: RequestOptions = {}): Promise<Executed> {
    return this.closed ? Promise.reject(stopping()) : this.lines.add(place, command, options);
  }

  /** Takes no more commands, and gives those that wait so long to commit. */
  async close(patienceMs: number): Promise<void> {
    this.closed = true;
    if (this.lines.size === 0) return;
    await waitAtMost(patienceMs, new Promise<void>((resolve) => (this.onIdle = resolve)));
    this.verdicts.giveUp();
  }

  private route(line: Line): void {
    line.busy = false;
    if (line.requests.length === 0 && !line.doubt) {
      this.lines.close(line);
      if (this.lines.size === 0) this.onIdle?.();
      return;
    }
    this.stages[line.next].waiting.push(line.place.tenant, line);
    this.pumpSoon();
  }

  /** After the promises that are settled now have run, since those bring the next commands. */
  private pumpSoon(): void {
    if (this.pumping) return;
    this.pumping = true;
    setImmediate(() => {
      this.pumping = false;
      for (const it of Object.values(this.stages)) this.pump(it);
    });
  }

  private pump(it: Stage): void {
    if (it.active === it.lanes || it.waiting.size === 0) return;
    if (it === this.stages.load && this.loadsAllowed === 0) return;
    it.active++;
    void it.start(it).finally(() => {
      it.active--;
      this.pumpSoon();
    });
    // The statement must leave before the next lane's deciding takes up the thread.
    this.pumpSoon();
  }

  private get loadsAllowed(): number {
    const isAhead = this.stages.commit.waiting.size >= READ_AHEAD;
    return isAhead ? Math.min(this.loadsEarned, BATCH_CASES) : BATCH_CASES;
  }

  /** Half of the cases go in each lane, so that one half is decided while the other commits. */
  private shareOf({ lanes }: Stage): number {
    return Math.min(BATCH_CASES, Math.max(SMALL_BATCH, Math.ceil(this.lines.size / lanes)));
  }
}

function stage(lanes: number, start: Stage["start"]): Stage {
  return { waiting: new FairQueue(), lanes, start, active: 0 };
}

function* take({ waiting }: Stage, most: number, onTake?: () => void): Generator<Line, void> {
  for (let taken = 0; taken < most; taken++) {
    const line = waiting.shift();
    if (!line) return;
    line.busy = true;
    onTake?.();
    yield line;
  }
}
