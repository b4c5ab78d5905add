import type { Skill } from "../ir/definition.js";
import type { Id } from "../kernel/rows.js";

/** Keeps each skill's attempts within its `concurrency`, over all the cases of a simulation. */
export class Slots {
  readonly #taken = new Map<string, number>();
  /** By skill and then by task, in order of asking. */
  readonly #waiting = new Map<string, Map<Id, () => void>>();

  isFree({ name, concurrency = Infinity }: Skill): boolean {
    return (this.#taken.get(name) ?? 0) < concurrency;
  }

  take(skill: string): void {
    this.#taken.set(skill, (this.#taken.get(skill) ?? 0) + 1);
  }

  /** Says whether a task waits for one. */
  release(skill: string): boolean {
    this.#taken.set(skill, this.#taken.get(skill)! - 1);
    return Boolean(this.#waiting.get(skill)?.size);
  }

  wait({ name }: Skill, task: Id, tryAgain: () => void): void {
    this.#waiting.set(name, (this.#waiting.get(name) ?? new Map()).set(task, tryAgain));
  }

  handOut(skill: Skill): void {
    const waiting = this.#waiting.get(skill.name)!;
    for (const [task, tryAgain] of waiting) {
      if (!this.isFree(skill)) return;
      waiting.delete(task);
      tryAgain();
    }
  }
}
