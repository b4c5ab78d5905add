import type { Expression } from "../../ir/expression.js";
import type { Action } from "../../ir/scenario.js";
import type { Command } from "../../kernel/commands.js";
import type { LinkedRelease, Outcome } from "../../kernel/outcome.js";
import type { DispatchRow } from "../../kernel/rows.js";
import { durationToMs } from "../../values/duration.js";
import { instantToMs } from "../../values/instant.js";
import type { Value } from "../../values/value.js";
import type { SimulatedCase } from "../simulated-case.js";
import { Simulation } from "../simulation.js";
import { Handlers } from "./handlers.js";
import { LineFailure } from "./line-failure.js";
import { scopeOf } from "./queries.js";
import type { Surroundings } from "./run-scenario.js";
import { Stubs } from "./stubs.js";
import { Activity } from "./activity.js";

/** One scenario's world, and what its lines have chosen to look at. */
export class Stage {
  readonly release: LinkedRelease;
  readonly simulation: Simulation;
  readonly stubs: Stubs;
  readonly handlers: Handlers;
  readonly activity = new Activity();
  /** The type that `case` has in the line being played. */
  caseType: string | undefined;
  /** The case that a line last looked at or acted on. */
  focus: SimulatedCase | undefined;
  /** The record of the last `publish` or `post`, as it stands. */
  dispatch: () => DispatchRow | undefined = () => undefined;

  /** By case type. */
  readonly #chosen = new Map<string, SimulatedCase>();
  readonly #pause: Surroundings["pause"];
  #names = 0;

  constructor({ release, samples, config, log, pause }: Surroundings, first?: Action) {
    this.#pause = pause;
    this.release = release;
    this.simulation = new Simulation(release, {
      samples,
      start: startAt(first),
      serve: (skill) =>
        this.stubs.waits(skill)
          ? undefined
          : (this.stubs.runnerFor(skill) ?? this.handlers.runnerFor(skill)),
      observe: (subject, _, outcome) => this.#observe(subject, outcome),
    });
    this.stubs = new Stubs(this.simulation, () => this.freshName("person"));
    this.handlers = new Handlers(this.simulation, config, log);
  }

  #observe(subject: SimulatedCase, outcome: Outcome): void {
    this.activity.observe(outcome);
    this.handlers.abort(outcome.ended);
    for (const task of outcome.changes?.tasks ?? []) this.stubs.offerHuman(subject, task);
  }

  /** Runs all that can run until `ms` from now. */
  async pass(ms: number): Promise<void> {
    for (const pending of this.simulation.run(ms)) {
      if (pending) await pending;
      if (this.#pause) await this.#pause();
    }
  }

  choose(subject: SimulatedCase): void {
    this.#chosen.set(subject.address.type, subject);
    this.focus = subject;
  }

  /** The case of this type that was chosen last, or else the only one that there is. */
  caseOf(type: string): SimulatedCase {
    const chosen = this.#chosen.get(type);
    if (chosen) return (this.focus = chosen);
    const all = [...this.simulation.cases.values()];
    const [only, other] = all.filter((it) => it.exists && it.address.type === type);
    if (other) throw new LineFailure(`there are several ${type} cases: choose one with \`use\``);
    if (!only) throw new LineFailure(`there is no ${type} case yet`);
    return (this.focus = only);
  }

  execute(subject: SimulatedCase, command: Command): void {
    this.focus = subject;
    this.simulation.execute(subject, command);
  }

  /** For an id or a person that the scenario does not name: never the same twice. */
  freshName(kind: string): string {
    return `(${kind} ${++this.#names})`;
  }

  evaluate<Result extends Value = Value>(expression: Expression): Result {
    return this.release.linked.evaluate(expression, scopeOf(this)) as Result;
  }

  optional(expression: Expression | undefined): string | undefined {
    return (expression && this.evaluate<string | null>(expression)) ?? undefined;
  }

  duration(expression: Expression): number {
    return forwards(durationToMs(this.evaluate<string>(expression)));
  }

  timeUntil(expression: Expression): number {
    return forwards(instantToMs(this.evaluate<string>(expression)) - this.simulation.clock.now);
  }
}

function forwards(ms: number): number {
  if (ms < 0) throw new LineFailure("the clock cannot go back");
  return ms;
}

/** A first line of `advance to` and a literal sets the clock, so no schedule ticks on the way. */
function startAt(first: Action | undefined): number | undefined {
  const to = first?.kind === "advance to" ? first.to : undefined;
  return to?.op === "literal" ? instantToMs(to.value as string) : undefined;
}
