import type { Skill } from "../ir/definition.js";
import { rateNameOf } from "../ir/rate-name.js";
import type { Id, TaskRow, Time } from "../kernel/rows.js";
import { byUrgency } from "../kernel/state/ready-tasks.js";
import type { VirtualClock } from "./virtual-clock.js";

interface Waiting {
  readonly skill: Skill;
  readonly task: TaskRow;
  readonly tryAgain: () => void;
}

/** Keeps each skill within its `concurrency` and its `rate`, over all the cases of a simulation. */
export class Slots {
  readonly #clock: VirtualClock;
  readonly #taken = new Map<string, number>();
  /** By rate: when its latest attempts started, oldest first. */
  readonly #starts = new Map<string, Time[]>();
  /** By rate and then by task. A skill with no rate is under its own name. */
  readonly #waiting = new Map<string, Map<Id, Waiting>>();
  /** The rates that will be handed out again at a later time. */
  readonly #awaited = new Set<string>();

  constructor(clock: VirtualClock) {
    this.#clock = clock;
  }

  isFree(skill: Skill): boolean {
    const { name, concurrency = Infinity } = skill;
    return (this.#taken.get(name) ?? 0) < concurrency && this.#nextStart(skill) <= this.#clock.now;
  }

  take(skill: Skill): void {
    this.#taken.set(skill.name, (this.#taken.get(skill.name) ?? 0) + 1);
    if (!skill.rate) return;
    const starts = this.#starts.get(rateNameOf(skill)) ?? [];
    if (starts.push(this.#clock.now) > skill.rate.count) starts.shift();
    this.#starts.set(rateNameOf(skill), starts);
  }

  release(skill: Skill): void {
    this.#taken.set(skill.name, this.#taken.get(skill.name)! - 1);
    const name = rateNameOf(skill);
    if (this.#waiting.get(name)?.size) this.#clock.soon(() => this.#handOut(name));
  }

  wait(skill: Skill, task: TaskRow, tryAgain: () => void): void {
    const name = rateNameOf(skill);
    const waiting = this.#waiting.get(name) ?? new Map<Id, Waiting>();
    this.#waiting.set(name, waiting.set(task.id, { skill, task, tryAgain }));
    this.#awaitRate(skill);
  }

  #nextStart(skill: Skill): Time {
    const { rate } = skill;
    const oldest = rate && this.#starts.get(rateNameOf(skill))?.at(-rate.count);
    return oldest === undefined ? -Infinity : oldest + rate!.periodMs;
  }

  #awaitRate(skill: Skill): void {
    const [name, time] = [rateNameOf(skill), this.#nextStart(skill)];
    if (time <= this.#clock.now || this.#awaited.has(name)) return;
    this.#awaited.add(name);
    this.#clock.at(time, () => {
      this.#awaited.delete(name);
      this.#handOut(name);
    });
  }

  #handOut(name: string): void {
    const waiting = this.#waiting.get(name)!;
    const inOrder = [...waiting.values()].sort((a, b) => byUrgency(a.task, b.task));
    for (const { skill, task, tryAgain } of inOrder) {
      if (!this.isFree(skill)) this.#awaitRate(skill);
      else if (waiting.delete(task.id)) tryAgain();
    }
  }
}
