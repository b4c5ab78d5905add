import type { Fields, Value } from "../../values/value.js";
import type { Id, Attribution } from "../rows.js";
import { collect, first, insert, next, remove, type Tree } from "../state/tree.js";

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
      /** Of a workflow that has failed, if its role has `alerts to`. */
      readonly alerting?: Attribution;
    }
  /** Offers a kept message to the rules of a process that has just begun. */
  | { readonly do: "replay"; readonly id: Id; readonly dispatch: Id }
  /** A fact that some step follows has changed. */
  | { readonly do: "factChanged"; readonly fact: string }
  /** Shows these facts to their next follower, which is the oldest that is younger than `id`. */
  | { readonly do: "nextFollower"; readonly id: Id; readonly facts: readonly string[] }
  /** Shows the facts to one path, whose step has just opened, say. */
  | { readonly do: "follow"; readonly id: Id }
  /** Goes on with ending the branches of a fan. */
  | { readonly do: "drop"; readonly id: Id; readonly why: string }
  /** Gives up on a workflow's undos, once its fans have been dropped. */
  | { readonly do: "skipUndos"; readonly id: Id; readonly why: string }
  | { readonly do: "rules" | "advance" | "offer" | "unwind"; readonly id: Id }
  /** A `lateJoin` is that of an `each … follow`, which must have seen every change of its list. */
  | { readonly do: "join" | "spread" | "lateJoin"; readonly id: Id };

/**
 * What is half cancelled is finished first. A process hears of outcomes before it looks at its
 * conditions, and both come before any workflow moves. Steps follow the facts only once those have
 * settled, and then all do before anything else moves. Undos start only when all else is still, so
 * that they start with the newest.
 */
const LANES: Readonly<Record<Work["do"], number>> = {
  drop: -3,
  skipUndos: -2,
  nextFollower: -1,
  report: 0,
  replay: 0,
  rules: 1,
  advance: 2,
  join: 2,
  offer: 3,
  spread: 4,
  factChanged: 5,
  follow: 6,
  lateJoin: 7,
  unwind: 8,
};

/** The work of one transition: first in, first out, within lanes of falling priority. */
export class Agenda {
  /** How much has been added, which numbers the next. */
  added = 0;
  /** By lane and number. */
  #waiting: Tree<number, Work>;

  add(work: Work): void {
    // Each cancelled branch asks for this, which would fill the backlog.
    if (work.do === "unwind") {
      const oldest = next(this.#waiting, LANES.unwind, -1)?.item;
      if (oldest?.do === "unwind" && oldest.id === work.id) return;
    }
    this.#waiting = insert(this.#waiting, LANES[work.do], this.added++, work);
  }

  take(): Work | undefined {
    const node = first(this.#waiting);
    if (node) this.#waiting = remove(this.#waiting, node.key, node.id);
    return node?.item;
  }

  /** Whether there is work that comes before all of this kind. */
  hasWorkBefore(kind: Work["do"]): boolean {
    return (first(this.#waiting)?.key ?? Infinity) < LANES[kind];
  }

  /** Whether some open steps belong to branches that are being cancelled. */
  get isDropping(): boolean {
    return this.peek()?.do === "drop";
  }

  peek(): Work | undefined {
    return first(this.#waiting)?.item;
  }

  /** All that is still to do. */
  waiting(): Work[] {
    return collect(this.#waiting, (node) => node.item);
  }

  /** Whether anything still to do in the lane of this kind of work passes the test. */
  some(kind: Work["do"], test: (work: Work) => unknown): boolean {
    const lane = LANES[kind];
    let node = next(this.#waiting, lane, -1);
    while (node?.key === lane && !test(node.item)) node = next(this.#waiting, lane, node.id);
    return node?.key === lane;
  }

  get isEmpty(): boolean {
    return this.#waiting === undefined;
  }

  /** Forgets what was added since `added` had this value. */
  truncate(added: number): void {
    while (this.added > added) {
      this.added--;
      for (const lane of Object.values(LANES))
        this.#waiting = remove(this.#waiting, lane, this.added);
    }
  }
}
