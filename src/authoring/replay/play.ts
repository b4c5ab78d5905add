import { stepNameOf } from "../../ir/step-names.js";
import type { Command } from "../../kernel/commands.js";
import type { Relay } from "../../kernel/frames.js";
import type { Changes, Context, LinkedRelease } from "../../kernel/outcome.js";
import { waitToken } from "../../kernel/paths/cursor.js";
import { planOf } from "../../kernel/paths/plan.js";
import type { Id, TaskRow, Time } from "../../kernel/rows.js";
import { patched } from "../../kernel/state/patched.js";
import { commandId } from "../../kernel/steps/send.js";
import { NO_CHAIN } from "../../kernel/transition/chain.js";
import type { TableVersion } from "../../rules/tables/table-version.js";
import { Refusal } from "../../values/refusal.js";
import type { Value } from "../../values/value.js";
import type { SimulatedCase } from "../simulated-case.js";
import { Simulation } from "../simulation.js";
import { actCommand, inputCommand, messageCommand, workerOf, type World } from "./commands.js";
import { destinationsOf } from "./destinations.js";
import { Instances } from "./instances.js";
import { MadeNames, outlineOf } from "./made-names.js";
import { TaskMatcher } from "./match-tasks.js";
import type {
  Act,
  Input,
  RecordedTime,
  RecordedTask,
  Recording,
  WorkflowRef,
} from "./recording.js";
import { addTo, isPassive } from "./summary.js";

export interface PlayOptions {
  /** The release that stands for a recorded one. */
  release(number: number): LinkedRelease;
  table(name: string, moment: RecordedTime): TableVersion | undefined;
  /** The play of the same recording on its own releases. Absent if this is that play. */
  readonly original?: (() => Play) | undefined;
  /** Told of each command that changed the case, and of the task as it was before. */
  played?(cause: Input | Act, changes: readonly Changes[], task?: TaskRow): void;
}

/** A message that the case published to itself. */
interface OwnMessage {
  readonly relay: Relay;
  readonly madeAt: Time;
  /** Its recorded arrival. */
  input?: Input;
}

/** One case, given on the kernel what a recording says that it was given. */
export class Play implements World {
  readonly simulation: Simulation;
  readonly subject: SimulatedCase;
  readonly instances = new Instances();
  readonly names = new MadeNames((name) => this.#madeNames().has(name));
  /** The first step that needed a result which was never recorded. */
  lacks: string | undefined;
  readonly published: [message: string, payload: Value][] = [];

  readonly #matcher: TaskMatcher;
  readonly #dueTimes = new Set<Time>();
  readonly #openedAt = new Map<RecordedTask, Time>();
  readonly #own: OwnMessage[] = [];
  /** What the case now publishes in place of a message of its own. */
  readonly #replacements = new Map<Input, Relay>();
  readonly #quotedWaits = new Map<string, RecordedTask[]>();
  readonly #made = new Set<string>();
  /** The tasks whose names have yet to be added to `#made`. */
  readonly #unnamed: TaskRow[] = [];
  #order = 0;
  #changes: Changes[] = [];

  constructor(
    recording: Recording,
    private readonly options: PlayOptions,
  ) {
    const { inputs, releases, tasks, until } = recording;
    const first = inputs.find((it) => it.kind === "publish")?.release ?? releases[0]!;
    this.simulation = new Simulation(options.release(first), {
      start: inputs[0]!.at,
      driven: true,
      samples: { get: (name) => options.table(name, { at: clock.now, order: this.#order }) },
      observe: (_, __, { changes }) => changes && this.#follow(changes),
    });
    const { clock } = this.simulation;
    this.subject = this.simulation.caseAt({ type: recording.type, key: recording.key });
    this.#matcher = new TaskMatcher(tasks, this.names);
    for (const task of tasks) {
      if (task.madeName && task.work === "WAIT")
        addTo(this.#quotedWaits, nameOf(task.workflow), task);
    }
    for (const input of inputs) clock.at(input.at, () => this.#give(input), input.order);
    this.simulation.advance(until - clock.now);
  }

  #give(recorded: Input): void {
    let input = this.names.asPlayed(recorded);
    let chain: Relay["chain"] | undefined;
    if (input.kind === "publish") {
      this.#use(input.release);
      const relay = input.relayed && this.#relayFor(recorded, input.message, input.payload);
      if (relay === null) return this.#execute(input, () => ({ kind: "wake" }));
      if (relay) [input, chain] = [{ ...input, payload: relay.payload }, relay.chain];
      else if (input.isLastHop) chain = { ...NO_CHAIN, hops: Infinity };
    } else if (input.kind === "migrate") {
      input = { ...input, toRelease: this.#use(input.toRelease) };
    }
    this.#execute(input, () => {
      const command = inputCommand(this, input);
      return chain && command?.kind === "publish" ? { ...command, chain } : command;
    });
  }

  /** Undefined for a message from another case. Null if the case no longer publishes it then. */
  #relayFor(input: Input, message: string, payload: Value): Relay | null | undefined {
    if (this.options.original) {
      return this.options.original().isOwn(input)
        ? (this.#replacements.get(input) ?? null)
        : undefined;
    }
    const isIt = ({ relay, input }: OwnMessage) =>
      !input && relay.message === message && outlineOf(relay.payload) === outlineOf(payload);
    const own = this.#own.find(isIt);
    return own && Object.assign(own, { input }).relay;
  }

  /** Whether this is the arrival of a message that the case published to itself. */
  isOwn({ order }: Input): boolean {
    return this.#own.some(({ input }) => input?.order === order);
  }

  #use(recorded: number): number {
    const release = this.options.release(recorded);
    if (release.number !== this.simulation.releases.current.number) this.simulation.deploy(release);
    return release.number;
  }

  /** The command is made once the timers have fired, since it may name a version. */
  #execute(
    cause: Input | Act,
    make: () => Command | undefined,
    task?: TaskRow,
    context?: Partial<Context>,
  ) {
    const { simulation, subject } = this;
    this.#order = cause.order;
    this.#changes = [];
    const isDue = (subject.state.dueAt ?? Infinity) <= simulation.clock.now;
    if (isDue) simulation.offer(subject, { kind: "wake" });
    const command = make();
    const isNeeded = command && (command.kind !== "wake" || context);
    const { actor } = cause;
    const answer = isNeeded && simulation.offer(subject, patched(command, { actor }), context);
    const isDone = isNeeded && !(answer instanceof Refusal);
    this.options.played?.(isDone ? cause : { ...cause, kind: "wake" }, this.#changes, task);
  }

  #follow(changes: Changes): void {
    const { clock } = this.simulation;
    this.#changes.push(changes);
    for (const event of changes.events) {
      this.instances.note(event);
      if (event.kind === "WORKFLOW_STARTED") this.#pairTokens(event.workflowId!);
    }
    const opened = changes.tasks.filter(({ id }) => id > changes.previousLastId);
    for (const task of opened.sort((one, other) => one.id - other.id)) this.#open(task);
    for (const frame of changes.frames) {
      if (frame.kind === "relay" && frame.live) this.#publish(frame);
    }
    const { dueAt } = this.subject.state;
    if (dueAt === null || this.#dueTimes.has(dueAt)) return;
    this.#dueTimes.add(dueAt);
    if (this.options.original) clock.at(dueAt, () => this.#fireIfNew(dueAt), Number.MAX_VALUE);
  }

  /** A timer that the case really had fires when it did, which on a server is a little late. */
  #fireIfNew(at: Time): void {
    if (this.subject.state.dueAt !== at || this.options.original!().#dueTimes.has(at)) return;
    this.#execute({ kind: "wake", at, order: this.#order }, () => undefined);
  }

  #publish(relay: Relay): void {
    const { simulation, subject } = this;
    const { clock } = simulation;
    const { message, payload, id, chain } = relay;
    const moment = { at: clock.now, order: this.#order };
    const acknowledge = () => void simulation.offer(subject, { kind: "relayed", relays: [{ id }] });
    clock.at(clock.now, acknowledge, Number.MAX_VALUE);
    const { toItself, toOthers } = destinationsOf(this, relay);
    if (toOthers) this.published.push([message, payload]);
    if (!toItself) return;
    const isAlike = (it: OwnMessage) => it.madeAt === clock.now && it.relay.message === message;
    const before = this.#own.filter(isAlike).length;
    this.#own.push({ relay, madeAt: clock.now });
    if (!this.options.original) return;
    const recorded = this.options.original().#own.filter(isAlike)[before];
    if (recorded?.input) this.#replacements.set(recorded.input, relay);
    if (recorded) return;
    const send = () => {
      const command = messageCommand(this, relay, relay.messageId);
      return command?.kind === "publish" ? { ...command, chain } : undefined;
    };
    clock.at(clock.now, () => this.#execute({ ...moment, kind: "wake" }, send), this.#order);
  }

  #open(task: TaskRow): void {
    const { now } = this.simulation.clock;
    this.#unnamed.push(task);
    const workflow = this.instances.workflows.get(task.workflowId)!;
    const recorded = this.#matcher.match(task, workflow.name, now);
    if (!recorded) return this.#noteLack(task);
    const { madeName, openedAt } = recorded;
    const { deliveryId, waitToken } = task.detail;
    const name = deliveryId ? commandId(this.subject.state.case.ledger, deliveryId) : waitToken;
    if (madeName && name) this.names.pair(madeName, name);
    this.#openedAt.set(recorded, now);
    // A task that opens at another time takes as long as it took.
    const original = now === openedAt ? undefined : this.options.original?.();
    const shift = original ? now - (original.#openedAt.get(recorded) ?? openedAt) : 0;
    this.#plan(task.id, recorded.acts, 0, shift);
  }

  #plan(taskId: Id, acts: readonly Act[], index: number, shift: number): void {
    const act = acts[index];
    if (!act) return;
    const { clock } = this.simulation;
    const current = () => this.subject.rows.tasks.get(taskId)!;
    const perform = () => {
      const retryAt = current().state === "RETRY_WAIT" && current().detail.timers?.[0]?.due;
      if (act.kind === "start" && retryAt && retryAt > clock.now)
        return this.#plan(taskId, acts, index, retryAt - act.at);
      this.#act(current, this.names.asPlayed(act));
      this.#plan(taskId, acts, index + 1, shift);
    };
    const isEnd = act.kind === "ended";
    clock.at(act.at + (isEnd ? Math.max(0, shift) : shift), perform, act.order);
  }

  #act(current: () => TaskRow, act: Act): void {
    const task = current();
    if (act.kind === "start" && act.leaseMs === undefined) {
      // As a worker leases it, with the grace that it then has after its timeout.
      const take = (_: unknown, __: number, { id }: TaskRow) =>
        id === task.id ? "replay" : undefined;
      const context = { worker: { id: workerOf(task), take }, exactTimes: false };
      this.#execute(act, () => ({ kind: "wake" }), task, context);
      if (current().state === "PLANNED") this.#act(current, { ...act, leaseMs: 2 ** 47 });
      return;
    }
    const release = () => this.simulation.releases.get(current().release);
    const command = () => actCommand(current(), act, release(), this.subject.state.case.ledger);
    this.#execute(act, command, task);
    const isAnswer = ["ended", "decideReview", "finishTask"].includes(act.kind);
    const isRefused = act.kind === "endAttempt" && act.end.state === "SUCCEEDED";
    if (isAnswer || isRefused) this.#noteLack(current());
  }

  #noteLack(task: TaskRow): void {
    if (task.endedAt !== null || isPassive(task)) return;
    this.lacks ??= stepNameOf(`${task.detail.workflow}.${task.step}`, task.detail.branch ?? []);
  }

  /** A message may carry the token of a wait that has yet to open. */
  #pairTokens(workflowId: Id): void {
    const waits = this.#quotedWaits.get(nameOf(this.instances.workflows.get(workflowId)!)) ?? [];
    for (const { step, keys, madeName } of waits) {
      const [token] = this.#tokensOf(workflowId, keys, step);
      if (token) this.names.pair(madeName!, token);
    }
  }

  #tokensOf(workflowId: Id, keys: readonly string[], only?: string): string[] {
    const workflow = this.subject.rows.workflows.get(workflowId)!;
    const plan = planOf(this.simulation.releases.get(workflow.release), workflow.workflow);
    const { salt } = this.subject.state.case.ledger;
    return [...plan.steps]
      .filter(
        ([step, { at }]) =>
          step === (only ?? step) && at.node === "do" && at.action.kind === "wait",
      )
      .map(([step]) => waitToken(salt, { workflow, plan }, step, keys));
  }

  #madeNames(): ReadonlySet<string> {
    for (const { workflowId, detail } of this.#unnamed.splice(0)) {
      const { deliveryId, waitToken, branch = [] } = detail;
      if (deliveryId) this.#made.add(commandId(this.subject.state.case.ledger, deliveryId));
      if (waitToken) this.#made.add(waitToken);
      for (const keys of [branch, [...branch, "1"]])
        for (const token of this.#tokensOf(workflowId, keys)) this.#made.add(token);
    }
    return this.#made;
  }
}

function nameOf({ name, nth }: WorkflowRef): string {
  return `${name} ${nth}`;
}
