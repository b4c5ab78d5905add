import { canonicalJson } from "../../values/canonical-json.js";
import { equal } from "../../values/equal.js";
import { fieldOf } from "../../values/fields.js";
import type { Fields } from "../../values/value.js";
import type { DispatchRow, Id, Listening, TaskRow } from "../rows.js";
import { IdIndex } from "./id-index.js";
import type { IdMap } from "./id-map.js";

/** Ids by the values of some of a message's fields. */
interface Group {
  /** The first to be put here. The others differ from it only in their key and thread. */
  readonly sample: Listening;
  readonly fields: readonly string[];
  readonly tasks: IdIndex<string>;
  readonly kept: IdIndex<string>;
}

/**
 * Finds the waits that a message may match, and the kept messages that a wait may match, without
 * testing each against all. What it finds is only a shortlist: `where` has the last word.
 */
export class Listeners {
  readonly #dispatches: IdMap<DispatchRow>;
  /** At most one for each wait or attachment that is written in the program. */
  #groups: readonly Group[] = [];
  readonly #tokens = new IdIndex<string>();

  constructor(dispatches: IdMap<DispatchRow>) {
    this.#dispatches = dispatches;
  }

  setTask(task: TaskRow, isPresent: boolean): void {
    for (const listening of task.detail.listens ?? []) {
      this.#group(listening).tasks.set(slot(listening.key, listening.thread), task.id, isPresent);
    }
    if (task.detail.waitToken) this.#tokens.set(task.detail.waitToken, task.id, isPresent);
  }

  setKept(dispatch: DispatchRow, isPresent: boolean): void {
    for (const group of this.#groups) indexKept(group, dispatch, isPresent);
  }

  /** Oldest first. */
  tasksFor(message: string, payload: Fields, thread?: string, token?: string): Id[] {
    if (token !== undefined) return this.#tokens.list(token);
    let ids: Id[] = [];
    for (const group of this.#groups) {
      if (group.sample.message !== message) continue;
      const more = group.tasks.list(slotOn(group, payload, thread));
      ids = ids.length === 0 ? more : [...new Set([...ids, ...more])].sort((a, b) => a - b);
    }
    return ids;
  }

  /** The oldest for any of them, or the oldest that is younger than `after`. */
  keptFor(listens: readonly Listening[], after?: Id): Id | undefined {
    let oldest: Id | undefined;
    for (const listening of listens) {
      const id = this.#group(listening).kept.oldest(slot(listening.key, listening.thread), after);
      if (id !== undefined && (oldest === undefined || id < oldest)) oldest = id;
    }
    return oldest;
  }

  #group(listening: Listening): Group {
    const known = this.#groups.find(({ sample }) => shareGroup(sample, listening));
    if (known) return known;
    const group: Group = {
      sample: listening,
      fields: listening.fields === "" ? [] : listening.fields.split(" "),
      tasks: new IdIndex(),
      kept: new IdIndex(),
    };
    this.#groups = this.#groups.concat(group);
    for (const dispatch of this.#dispatches.values()) indexKept(group, dispatch, true);
    return group;
  }
}

function shareGroup(a: Listening, b: Listening): boolean {
  return (
    a.message === b.message &&
    a.fields === b.fields &&
    (a.thread === undefined) === (b.thread === undefined) &&
    equal(a.defaults ?? null, b.defaults ?? null)
  );
}

function indexKept(group: Group, dispatch: DispatchRow, isPresent: boolean): void {
  if (dispatch.message !== group.sample.message) return;
  group.kept.set(slotOn(group, dispatch.payload, dispatch.detail.thread), dispatch.id, isPresent);
}

function slot(key: string, thread: string | null | undefined): string {
  return thread === undefined ? key : key + JSON.stringify(thread);
}

function slotOn({ sample, fields }: Group, payload: Fields, thread: string | undefined): string {
  const values = fields.map((name, at) => fieldOf(payload, name) ?? sample.defaults?.[at] ?? null);
  return slot(canonicalJson(values), sample.thread === undefined ? undefined : (thread ?? null));
}
