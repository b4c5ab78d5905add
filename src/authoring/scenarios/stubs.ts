import type { Skill } from "../../ir/definition.js";
import type { Expression } from "../../ir/expression.js";
import type { Stub } from "../../ir/scenario.js";
import type { AttemptEnd } from "../../kernel/commands.js";
import type { Id, TaskRow } from "../../kernel/rows.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { pureScope } from "../../rules/scope.js";
import { durationToMs } from "../../values/duration.js";
import { fieldOf } from "../../values/fields.js";
import { Refusal } from "../../values/refusal.js";
import type { Fields, Value } from "../../values/value.js";
import type { SimulatedCase } from "../simulated-case.js";
import type { Runner, Simulation } from "../simulation.js";
import { LineFailure } from "./line-failure.js";

interface Layer {
  readonly stub: Stub;
  /** How many more attempts it takes. */
  left: number;
}

/** Stands in for executors of every kind. An attempt keeps the stub under which it started. */
export class Stubs {
  /** The results that people were refused, of which a case's history has no trace. */
  readonly refusals: { subject: SimulatedCase; task: TaskRow; why: string }[] = [];
  readonly #simulation: Simulation;
  readonly #someone: () => string;
  /** By skill, newest last. */
  readonly #layers = new Map<string, Layer[]>();
  readonly #humansAtWork = new Set<Id>();

  constructor(simulation: Simulation, someone: () => string) {
    this.#simulation = simulation;
    this.#someone = someone;
  }

  add(written: Stub): void {
    const layers = this.#layers.get(written.skill) ?? [];
    // One that only takes time leaves the result as it was.
    const stub = { result: layers.at(-1)?.stub.result, ...written };
    this.#layers.set(stub.skill, [...layers, { stub, left: stub.fails?.times ?? Infinity }]);
    this.#simulation.serveAgain();
    for (const subject of this.#simulation.cases.values()) {
      for (const task of subject.state.tables.tasks.values()) this.offerHuman(subject, task);
    }
  }

  waits({ name }: Skill): boolean {
    return this.#layers.get(name)?.findLast(({ left }) => left > 0)?.stub.waits === true;
  }

  runnerFor(skill: Skill): Runner | undefined {
    const stub = this.#next(skill.name);
    if (!stub) return undefined;
    return (attempt) =>
      this.#later(stub, attempt.task, attempt.attempt, (evaluate) => {
        if (!this.#simulation.running.has(attempt.token)) return;
        const end: AttemptEnd = stub.fails
          ? { state: "FAILED", error: evaluate(stub.fails.why) as string, retryable: true }
          : { state: "SUCCEEDED", result: evaluate(stub.result) };
        this.#simulation.end(attempt, end);
      });
  }

  /** Has a person finish the task, if it is an open one of a human skill with a stub. */
  offerHuman(subject: SimulatedCase, task: TaskRow): void {
    if (task.kind !== "HUMAN" || task.endedAt !== null || this.#humansAtWork.has(task.id)) return;
    const stub = this.#next(task.skill!);
    if (!stub || stub.waits) return;
    this.#humansAtWork.add(task.id);
    this.#later(stub, task, 1, (evaluate) => {
      this.#humansAtWork.delete(task.id);
      if (subject.state.tables.tasks.get(task.id)?.endedAt !== null) return;
      const answer = this.#simulation.offer(subject, {
        taskId: task.id,
        actor: subject.state.tables.tasks.get(task.id)!.assignee ?? this.#someone(),
        ...(stub.fails
          ? { kind: "abandonTask", error: evaluate(stub.fails.why) as string }
          : { kind: "finishTask", result: evaluate(stub.result) }),
      });
      // As for anyone whose result is refused, the task stays open.
      if (answer instanceof Refusal) this.refusals.push({ subject, task, why: answer.message });
    });
  }

  #next(skill: string): Stub | undefined {
    const layer = this.#layers.get(skill)?.findLast(({ left }) => left > 0);
    if (layer) layer.left--;
    return layer?.stub;
  }

  #later(
    stub: Stub,
    task: TaskRow,
    attempt: number,
    end: (evaluate: (expression: Expression | undefined) => Value) => void,
  ): void {
    const { clock, releases, tables } = this.#simulation;
    const input = task.input as Fields;
    const name = (name: string) => (Object.hasOwn(input, name) ? fieldOf(input, name) : attempt);
    const evaluate = (expression: Expression | undefined) => {
      if (!expression) return null;
      try {
        return releases.current.linked.evaluate(expression, pureScope(clock.now, name, tables));
      } catch (error) {
        if (!(error instanceof EvaluationError)) throw error;
        throw new LineFailure(`the stub of ${stub.skill} cannot be evaluated: ${error.message}`);
      }
    };
    const takes = stub.takes ? durationToMs(evaluate(stub.takes) as string) : 0;
    clock.at(clock.now + takes, () => end(evaluate));
  }
}
