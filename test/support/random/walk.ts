import { compile } from "../../../src/compiler/compile.js";
import { SimulatedCase } from "../../../src/authoring/simulated-case.js";
import { rewindOf } from "../../../src/authoring/simulated-rewind.js";
import { decide } from "../../../src/kernel/decide.js";
import { addressMessage } from "../../../src/kernel/messages/address.js";
import { planOf } from "../../../src/kernel/paths/plan.js";
import { byAge } from "../../../src/kernel/state/case-state.js";
import { reviewVersion } from "../../../src/kernel/state/review-version.js";
import { link } from "../../../src/rules/link.js";
import { dice } from "./dice.js";
import { reloaded } from "./invariants.js";
import { randomProgram } from "./program.js";

const MINUTE = 60_000;

export function releaseOf(text, number = 1) {
  const { program, diagnostics } = compile([{ path: "random.way", text }]);
  const [error] = diagnostics.filter(({ severity }) => severity === "ERROR");
  if (error)
    throw new Error(
      `${error.message} at ${error.line}:${error.column}\n${text.split("\n")[error.line - 1]}`,
    );
  return { number, program, versions: {}, linked: link(program) };
}

/** A walk whose skills run in a worker, which leases most tasks as they open. */
export function walkWithWorker(seed) {
  const text = randomProgram(seed).text.replaceAll("executor external", "executor code");
  return new Walk(seed, releaseOf(text));
}

/** One case under random commands. What it does next depends only on its seed and the live rows. */
export class Walk {
  subject: SimulatedCase;
  now = Date.UTC(2030, 0, 1);
  steps = 0;
  #random;
  #deployed = new Map();
  releases = { current: undefined, get: (number) => this.#deployed.get(number) };

  constructor(seed, release, key = "k") {
    this.#random = dice(seed);
    this.subject = new SimulatedCase({ type: "C", key: [key] });
    this.deploy(release);
  }

  deploy(release) {
    this.#deployed.set(release.number, release);
    this.releases.current = release;
  }

  /** The context of a command, which is the same each time it is asked for. */
  contextOf(command) {
    const earlier = command.messageId && this.subject.dispatchOf(command.messageId);
    const take = ({ executor, name }) => (executor === "code" && this.steps % 4 ? name : undefined);
    const worker = { id: "worker", take };
    return { now: this.now, seed: `seed${this.steps}`, earlier, exactTimes: true, worker };
  }

  apply(command) {
    const outcome = decide(this.releases, this.subject.state, command, this.contextOf(command));
    if (outcome.changes) this.subject.keep(outcome.changes);
    return outcome;
  }

  /** With `helpful`, only what brings the case nearer to its end. */
  next({ helpful = false } = {}) {
    const random = this.#random;
    const { tasks, deliveries, processes, workflows } = this.subject.state.tables;
    this.steps++;
    this.now += MINUTE;
    if (this.steps === 1) return this.#message("Go", {});
    const choices = [
      ...byAge(tasks.values()).flatMap((task) => this.#forTask(task, helpful)),
      ...byAge(deliveries.values()).map(({ id }) => [2, () => this.#settle(id, helpful)]),
      ...byAge(processes.values()).flatMap((process) => this.#forProcess(process, helpful)),
      [3, () => this.#pass()],
    ];
    if (!helpful) {
      const reason = "at random";
      choices.push([
        4,
        () =>
          this.#message(random.pick(["Ping", "Ping", "All", "Note", "Poke"]), {
            ref: random.below(3),
          }),
      ]);
      if (processes.size === 0) choices.push([10, () => this.#message("Go", {})]);
      for (const { id: workflowId } of random.chance(15) ? byAge(workflows.values()) : []) {
        choices.push([1, () => ({ kind: "cancelWorkflow", workflowId, reason })]);
      }
      if (workflows.size > 0 && random.chance(50)) choices.push([2, () => this.#rewind()]);
    }
    return random.weighted(choices)();
  }

  #rewind() {
    const { id, release, workflow } = this.#random.pick(
      byAge(this.subject.state.tables.workflows.values()),
    );
    const paths = byAge(this.subject.state.tables.frames.values()).filter(
      (frame) => frame.kind === "path" && frame.workflowId === id,
    );
    const { at, values, keys } = this.#random.pick(paths);
    const steps = [...planOf(this.releases.get(release), workflow).steps.keys()];
    const reached = steps.filter((step) => step === at || step in values);
    const step = this.#random.pick([...reached, ...reached, this.#random.pick([...steps, "none"])]);
    const toStep = step + keys.map((key) => `["${key}"]`).join("");
    const tryOut = (command) =>
      decide(this.releases, reloaded(this.subject), command, this.contextOf(command)).answer;
    return rewindOf(this.subject, id, toStep, tryOut);
  }

  #pass() {
    this.now += this.#random.pick([10, 30, 60, 150]) * MINUTE;
    return { kind: "wake" };
  }

  #message(message, fields) {
    const id = `m${this.#random.chance(10) ? this.#random.below(this.steps) : this.steps}`;
    const payload = { k: this.subject.address.key[0], ...fields };
    return addressMessage(this.releases.current, { message, id, payload }, this.now).command;
  }

  #settle(deliveryId, helpful) {
    const state = helpful ? "SENT" : this.#random.pick(["SENT", "SENT", "UNKNOWN", "FAILED"]);
    return { kind: "settleDelivery", deliveryId, state, receipt: "receipt" };
  }

  #forProcess({ id: processId, state, paused }, helpful) {
    const reason = "at random";
    const correct = () => {
      const { version, facts } = this.subject.state.case;
      return {
        kind: "correctFacts",
        facts: { n: (facts.n as number) + 1 },
        expectedVersion: version,
        reason,
      };
    };
    const cancel = () => ({
      kind: "cancelProcess",
      processId,
      reason,
      force: this.#random.chance(30),
    });
    return [
      [state === "HELD" ? 2 : 0, () => ({ kind: "resumeProcess", processId, reason })],
      [state === "HELD" ? 1 : 0, () => ({ kind: "dismissFailures", processId, reason })],
      [state === "HELD" ? 1 : 0, correct],
      [paused ? 8 : 0, () => ({ kind: "unpauseProcess", processId, reason })],
      [
        !helpful && !paused && this.#random.chance(50) ? 1 : 0,
        () => ({ kind: "pauseProcess", processId, reason }),
      ],
      [!helpful && this.#random.chance(10) ? 1 : 0, cancel],
    ];
  }

  #forTask(task, helpful) {
    const random = this.#random;
    const { id: taskId, state, kind, detail } = task;
    const unkind = (weight) => (helpful ? 0 : weight);
    const reason = "at random";
    const finish = () => ({ kind: "finishTask", taskId, result: random.below(5), actor: "clerk" });
    if (task.held && task.endedAt !== null) {
      return [
        [3, () => ({ kind: "retryTask", taskId, reason })],
        [unkind(1), finish],
      ];
    }
    const choices = [
      [unkind(random.chance(15) ? 1 : 0), () => ({ kind: "cancelTask", taskId, reason })],
      [
        unkind(random.chance(20) ? 1 : 0),
        () => ({ kind: "skipStep", taskId, result: random.pick([null, 1]), reason }),
      ],
      [
        unkind(random.chance(20) ? 1 : 0),
        () => ({
          kind: "moveTimer",
          taskId,
          to: this.now + random.pick([-5, 20, 200]) * MINUTE,
          reason,
        }),
      ],
    ];
    const end = (end) => ({
      kind: "endAttempt",
      taskId,
      token: detail.executions.at(-1).token,
      end,
    });
    const decision = (decision, more = {}) => ({
      kind: "decideReview",
      taskId,
      expectedVersion: reviewVersion(task, this.subject.state.case.ledger.revised),
      decision,
      actor: "clerk",
      ...more,
    });
    if (state === "PLANNED") {
      choices.push([
        8,
        () => ({ kind: "claim", taskIds: [taskId], worker: "w", leaseMs: 45 * MINUTE }),
      ]);
    } else if (state === "RUNNING") {
      choices.push(
        [6, () => end({ state: "SUCCEEDED", result: random.below(5) })],
        [unkind(2), () => end({ state: "FAILED", error: "no", retryable: random.chance(40) })],
      );
    } else if (state === "WAITING_REVIEW") {
      choices.push(
        [2, () => decision("APPROVE")],
        [2, () => decision("CORRECT", { correction: random.below(5) })],
        [1, () => decision("REJECT", { reason })],
      );
    } else if (kind === "HUMAN") {
      choices.push([3, finish]);
    }
    return choices;
  }
}
