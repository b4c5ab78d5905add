import type { Program, Skill } from "../ir/definition.js";
import type { AttemptEnd, Command } from "../kernel/commands.js";
import { decide } from "../kernel/decide.js";
import { addressMessage, addressPost, addressRelay } from "../kernel/messages/address.js";
import { deploySchedule } from "../kernel/deploy-schedule.js";
import {
  type MessageInput,
  type PostInput,
  scheduleAddresses,
} from "../kernel/messages/address.js";
import { targetOf } from "../kernel/messages/by-index.js";
import { commandsOf, reachOf } from "../kernel/messages/forward.js";
import { knownIdsOf } from "../kernel/messages/known-ids.js";
import type { Forward, Relay } from "../kernel/frames.js";
import type {
  Answer,
  Attempt,
  Changes,
  Context,
  LinkedRelease,
  Outcome,
  Releases,
} from "../kernel/outcome.js";
import type { CaseAddress, Id, TaskRow, Time } from "../kernel/rows.js";
import { link } from "../rules/link.js";
import type { TableSource } from "../rules/tables/table-version.js";
import { Refusal } from "../values/refusal.js";
import { commandsOwedTo, findByIndex, keysUnder } from "./simulated-indexes.js";
import { SimulatedTables } from "./simulated-tables.js";
import { TransitionLimit } from "./transition-limit.js";
import { SimulatedCase } from "./simulated-case.js";
import { Slots } from "./slots.js";
import { VirtualClock, type Errand } from "./virtual-clock.js";

const START = Date.UTC(2030, 0, 1);
const WORKER = "simulation";
/** Longer than any timeout, so that a claimed task needs no heartbeat. */
const LEASE_MS = 2 ** 47;

export interface SimulatedAttempt extends Attempt {
  readonly case: SimulatedCase;
}

/** Called once the attempt is leased. It ends the attempt later, through `clock`, or never. */
export type Runner = (attempt: SimulatedAttempt) => void;

export interface SimulationOptions {
  readonly start?: Time | undefined;
  /** Nothing follows by itself: the caller fires timers, leases tasks and sends messages on. */
  readonly driven?: boolean;
  readonly samples?: TableSource | undefined;
  /** Asked about each ready task of a skill that is not human. One with no runner stays PLANNED. */
  serve?(skill: Skill, task: TaskRow): Runner | undefined;
  /** Told of each call of the kernel, once its changes are kept. */
  observe?(subject: SimulatedCase, command: Command, outcome: Outcome): void;
}

/** Many cases on the real kernel, in memory and on a virtual clock. The same calls give the same. */
export class Simulation {
  readonly clock: VirtualClock;
  readonly cases = new Map<string, SimulatedCase>();
  /** By lease token. */
  readonly running = new Map<string, SimulatedAttempt>();
  readonly releases: Releases & { current: LinkedRelease };

  readonly tables: SimulatedTables;
  readonly #options: SimulationOptions;
  readonly #deployed = new Map<number, LinkedRelease>();
  readonly #transitionLimit = new TransitionLimit();
  readonly #wakes = new Map<SimulatedCase, Time>();
  /** For the tasks that have been taken and whose lease has yet to be given. */
  readonly #runners = new Map<Id, Runner>();
  readonly #slots: Slots;
  #calls = 0;
  #lastId: Id = 0;

  constructor(release: LinkedRelease, options: SimulationOptions = {}) {
    this.#options = options;
    this.clock = new VirtualClock(options.start ?? START);
    this.#slots = new Slots(this.clock);
    this.tables = new SimulatedTables(options.samples);
    this.releases = { current: release, get: (number) => this.#deployed.get(number)! };
    this.#deployed.set(release.number, release);
    this.#deploySchedules(undefined);
  }

  /** Live instances keep the release that they have. */
  deploy(release: LinkedRelease): void {
    const older = this.releases.current;
    const linked = link(older.program, older.linked.limits, () => this.releases.current.linked);
    this.#deployed.set(older.number, { ...older, linked });
    this.#deployed.set(release.number, release);
    this.releases.current = release;
    this.#deploySchedules(older.program);
  }

  #deploySchedules(previous: Program | undefined): void {
    if (this.#options.driven) return;
    for (const address of scheduleAddresses(previous, this.releases.current.program)) {
      const subject = this.caseAt(address);
      const context = { now: this.clock.now, seed: address.key[0]!, firstId: this.#lastId + 1 };
      this.#keep(subject, deploySchedule(this.releases, subject.state, context));
      this.#wakeAt(subject, subject.state.dueAt);
    }
  }

  #keep(subject: SimulatedCase, changes: Changes | null): void {
    if (!changes) return;
    this.#lastId = changes.case.ledger.lastId;
    subject.keep(changes);
  }

  findCase(address: CaseAddress): SimulatedCase | undefined {
    return this.cases.get(nameOf(address));
  }

  caseAt(address: CaseAddress): SimulatedCase {
    const name = nameOf(address);
    let subject = this.cases.get(name);
    if (!subject) this.cases.set(name, (subject = new SimulatedCase(address)));
    return subject;
  }

  publish(input: MessageInput): Answer & { case: SimulatedCase } {
    return this.send(addressMessage(this.releases.current, input, this.clock.now));
  }

  post(input: PostInput): Answer & { case: SimulatedCase } {
    return this.send(addressPost(this.releases.current, input));
  }

  /** Throws a `Refusal`. What follows from the command is left for `advance` or `run`. */
  execute(subject: SimulatedCase, command: Command): Answer {
    const answer = this.offer(subject, command);
    if (answer instanceof Refusal) throw answer;
    return answer;
  }

  /** As `execute`, but gives the refusal back. */
  offer(subject: SimulatedCase, command: Command, context?: Partial<Context>): Answer | Refusal {
    for (;;) {
      this.#collect(subject);
      const { answer } = this.#decide(subject, command, context);
      if (answer !== "again") return answer;
    }
  }

  /** Refused if the attempt has ended already, or if its result is not valid. */
  end({ case: subject, taskId, token }: SimulatedAttempt, end: AttemptEnd): Answer | Refusal {
    return this.offer(subject, { kind: "endAttempt", taskId, token, end });
  }

  /** Leases one PLANNED task, whatever `serve` says of it. */
  claim(subject: SimulatedCase, task: TaskRow, runner: Runner): void {
    this.#take(task, runner);
    this.execute(subject, { kind: "claim", taskIds: [task.id], worker: WORKER, leaseMs: LEASE_MS });
  }

  /** Has `serve` asked again about the tasks that it left. */
  serveAgain(): void {
    for (const subject of this.cases.values()) {
      if (subject.state.readySkills().length > 0) this.#wakeAt(subject, this.clock.now);
      for (const task of subject.state.tables.tasks.values()) this.#serveExternal(subject, task);
    }
  }

  /** Does all that is due until `ms` from now. Throws `NeverAtRest` if that has no end. */
  advance(ms = 0): void {
    for (const _ of this.run(ms));
  }

  /** As `advance`, stopping after each errand, for a caller who awaits them or acts in between. */
  run(ms = 0): Generator<ReturnType<Errand>, void> {
    this.#transitionLimit.reset();
    return this.clock.runTo(this.clock.now + ms);
  }

  /** Gives an addressed command to its case. A message by index is looked up first. */
  send({ address, command }: { address: CaseAddress; command: Command }) {
    if (command.kind !== "publish" || !command.by) {
      const subject = this.caseAt(address);
      return { ...this.execute(subject, command), case: subject };
    }
    // What its value accepted before it arrives first.
    const valueCase = this.findCase(address);
    if (valueCase) this.#forward(valueCase);
    for (const key of keysUnder(this, address, undefined)) {
      this.#collect(this.caseAt({ type: address.key[0]!, key }));
    }
    const finding = findByIndex(this, address, command);
    const subject = this.caseAt(targetOf(address, finding));
    return { ...this.execute(subject, { ...command, found: finding.keys }), case: subject };
  }

  /** A case that has come under a value takes its kept messages before any other command. */
  #collect(subject: SimulatedCase): void {
    while (subject.state.case.ledger.arriving)
      this.#decide(subject, commandsOwedTo(this, subject)[0]!);
  }

  #forward(from: SimulatedCase): void {
    for (const frame of from.state.relays(Infinity)) {
      if (frame.kind === "forward") this.#sendForward(from, frame);
    }
  }

  #sendForward(from: SimulatedCase, forward: Forward): void {
    const found = forward.sends === "recheck" ? keysUnder(this, from.address, forward.within) : [];
    const answers = commandsOf(from.address, forward, found).flatMap(
      ({ address, command }) => this.execute(this.caseAt(address), command).dispatch ?? [],
    );
    this.execute(from, { kind: "relayed", relays: [{ id: forward.id, reach: reachOf(answers) }] });
  }

  #decide(subject: SimulatedCase, command: Command, context?: Partial<Context>): Outcome {
    const { now } = this.clock;
    const outcome = decide(this.releases, subject.state, command, {
      now,
      seed: `seed${++this.#calls}`,
      exactTimes: true,
      tables: this.tables,
      firstId: this.#lastId + 1,
      earlier: knownIdsOf(command)
        .map((id) => subject.dispatchOf(id))
        .find(Boolean),
      worker: {
        id: WORKER,
        take: (skill, _, task) => {
          const runner = this.#runnerFor(subject, skill, task);
          if (runner) this.#take(task, runner);
          return runner && skill.handler;
        },
      },
      ...context,
    });
    this.#keep(subject, outcome.changes);
    this.#options.observe?.(subject, command, outcome);
    if (!this.#options.driven) this.#follow(subject, outcome);
    this.#transitionLimit.count(now, outcome.changes);
    return outcome;
  }

  #follow(subject: SimulatedCase, { changes, started, ended }: Outcome): void {
    for (const token of ended) {
      const { skill } = this.running.get(token)!;
      this.running.delete(token);
      this.#slots.release(skill);
    }
    for (const leased of started.toSorted((a, b) => a.taskId - b.taskId)) {
      const attempt = { ...leased, case: subject };
      const runner = this.#runners.get(attempt.taskId)!;
      this.#runners.delete(attempt.taskId);
      this.running.set(attempt.token, attempt);
      runner(attempt);
    }
    for (const task of changes?.tasks ?? []) this.#serveExternal(subject, task);
    for (const frame of changes?.frames ?? []) {
      if (frame.kind === "relay" && frame.live) this.clock.soon(() => this.#relay(subject, frame));
      if (frame.kind === "forward" && frame.live) this.clock.soon(() => this.#forward(subject));
    }
    // One transition leases only so many.
    const hasMore = started.length > 0 && subject.state.readySkills().length > 0;
    this.#wakeAt(subject, hasMore ? this.clock.now : subject.state.dueAt);
  }

  #runnerFor(subject: SimulatedCase, skill: Skill, task: TaskRow): Runner | undefined {
    if (this.#slots.isFree(skill)) return this.#options.serve?.(skill, task);
    const isExternal = task.kind === "EXTERNAL";
    const tryAgain = () =>
      isExternal ? this.#claimIfServed(subject, task.id) : this.#wake(subject);
    this.#slots.wait(skill, task, tryAgain);
    return undefined;
  }

  #take(task: TaskRow, runner: Runner): void {
    this.#runners.set(task.id, runner);
    this.#slots.take(this.releases.get(task.release).linked.get("skill", task.skill!));
  }

  #serveExternal(subject: SimulatedCase, { id, kind, state }: TaskRow): void {
    if (kind !== "EXTERNAL" || state !== "PLANNED") return;
    this.clock.soon(() => this.#claimIfServed(subject, id));
  }

  #claimIfServed(subject: SimulatedCase, id: Id): void {
    // A timer that is due has its turn first, or it could cancel the task after it was taken.
    if ((subject.state.dueAt ?? Infinity) <= this.clock.now) this.#wake(subject);
    const task = subject.state.tables.tasks.get(id);
    if (task?.state !== "PLANNED") return;
    const skill = this.releases.get(task.release).linked.get("skill", task.skill!);
    const runner = this.#runnerFor(subject, skill, task);
    if (runner) this.claim(subject, task, runner);
  }

  #wakeAt(subject: SimulatedCase, time: Time | null): void {
    if (time === null || (this.#wakes.get(subject) ?? Infinity) <= time) return;
    this.#wakes.set(subject, time);
    this.clock.at(time, () => {
      if (this.#wakes.get(subject) !== time) return;
      this.#wakes.delete(subject);
      this.#wake(subject);
    });
  }

  #wake(subject: SimulatedCase): void {
    this.execute(subject, { kind: "wake" });
  }

  #relay(from: SimulatedCase, relay: Relay): void {
    let error;
    try {
      this.send(addressRelay(this.releases.current, relay, this.clock.now));
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      error = thrown.message;
    }
    this.execute(from, { kind: "relayed", relays: [{ id: relay.id, error }] });
  }
}

function nameOf({ type, key }: CaseAddress): string {
  return JSON.stringify([type, key]);
}
