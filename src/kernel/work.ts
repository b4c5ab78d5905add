import type { Fields, Value } from "../values/value.js";
import type { Id } from "./rows.js";

/** Something to do within a transition. Doing it when there is no longer any need is harmless. */
export type Work =
  /** Tells a process of a workflow's outcome. `ended` carries what is needed to start it again. */
  | {
      readonly do: "report";
      readonly id: Id;
      readonly workflow: string;
      readonly outcome: string;
      readonly value: Value;
      readonly ended?: { readonly input: Fields; readonly startedBy?: Id };
    }
  /** Offers a kept message to the rules of a process that has just begun. */
  | { readonly do: "replay"; readonly id: Id; readonly dispatch: Id }
  | { readonly do: "rules" | "advance" | "join" | "offer" | "spread" | "unwind"; readonly id: Id };

/**
 * A process hears of outcomes before it looks at its conditions, and both come before any workflow
 * moves. Undos start only when all else is still, so that they start with the newest.
 */
const LANES: Readonly<Record<Work["do"], number>> = {
  report: 0,
  replay: 0,
  rules: 1,
  advance: 2,
  join: 2,
  offer: 3,
  spread: 4,
  unwind: 5,
};

/** The work of one transition: first in, first out, within lanes of falling priority. */
export class Agenda {
  readonly #lanes: Work[][] = [[], [], [], [], [], []];
  readonly #heads = [0, 0, 0, 0, 0, 0];
  readonly #added: number[] = [];

  add(work: Work): void {
    const lane = LANES[work.do];
    this.#lanes[lane]!.push(work);
    this.#added.push(lane);
  }

  take(): Work | undefined {
    for (let lane = 0; lane < this.#lanes.length; lane++) {
      const work = this.#lanes[lane]![this.#heads[lane]!];
      if (work) {
        this.#heads[lane]!++;
        return work;
      }
    }
    return undefined;
  }

  /** What is still to do in the lane of this kind of work, or in all of them. */
  waiting(kind?: Work["do"]): Work[] {
    const rest = (lane: number) => this.#lanes[lane]!.slice(this.#heads[lane]);
    return kind ? rest(LANES[kind]) : this.#lanes.flatMap((_, lane) => rest(lane));
  }

  get isEmpty(): boolean {
    return this.#lanes.every((lane, index) => lane.length === this.#heads[index]);
  }

  get added(): number {
    return this.#added.length;
  }

  /** Forgets what was added since `added` had this value. None of it may have been taken. */
  truncate(added: number): void {
    while (this.#added.length > added) this.#lanes[this.#added.pop()!]!.pop();
  }
}
