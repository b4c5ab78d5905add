import { canonicalJson } from "../../values/canonical-json.js";
import type { Fields } from "../../values/value.js";
import type { DispatchRow, Id, Listening, TaskRow } from "../rows.js";
import { own } from "../scope.js";
import { Groups } from "./groups.js";

/** Ids by the values of some of a message's fields. */
interface Shelf {
  readonly fields: readonly string[];
  readonly defaults: Listening["defaults"];
  readonly byThread: boolean;
  readonly tasks: Groups<string>;
  readonly kept: Groups<string>;
}

interface Desk {
  readonly kept: Map<Id, DispatchRow>;
  readonly shelves: Map<string, Shelf>;
}

/**
 * Finds the waits that a message may match, and the kept messages that a wait may match, without
 * testing each against all. What it finds is only a shortlist: `where` has the last word.
 */
export class Mailroom {
  readonly #desks = new Map<string, Desk>();
  readonly #tokens = new Groups<string>();

  setTask(task: TaskRow, isPresent: boolean): void {
    for (const listening of task.detail.listens ?? []) {
      this.#shelf(listening).tasks.set(slot(listening.key, listening.thread), task.id, isPresent);
    }
    if (task.detail.waitToken) this.#tokens.set(task.detail.waitToken, task.id, isPresent);
  }

  setKept(dispatch: DispatchRow, message: string, isPresent: boolean): void {
    const desk = this.#desk(message);
    if (isPresent) desk.kept.set(dispatch.id, dispatch);
    else desk.kept.delete(dispatch.id);
    for (const shelf of desk.shelves.values()) {
      const key = slotOn(shelf, dispatch.payload, dispatch.detail.thread);
      shelf.kept.set(key, dispatch.id, isPresent);
    }
  }

  tasksFor(message: string, payload: Fields, thread?: string, token?: string): Id[] {
    if (token !== undefined) return this.#tokens.list(token);
    const shelves = [...(this.#desks.get(message)?.shelves.values() ?? [])];
    const ids = shelves.flatMap((shelf) => shelf.tasks.list(slotOn(shelf, payload, thread)));
    return shelves.length > 1 ? [...new Set(ids)].sort((a, b) => a - b) : ids;
  }

  /** Oldest first. */
  keptFor(listening: Listening): Id[] {
    return this.#shelf(listening).kept.list(slot(listening.key, listening.thread));
  }

  hasKeptFor(listening: Listening): boolean {
    return this.#shelf(listening).kept.has(slot(listening.key, listening.thread));
  }

  #desk(message: string): Desk {
    let desk = this.#desks.get(message);
    if (!desk) this.#desks.set(message, (desk = { kept: new Map(), shelves: new Map() }));
    return desk;
  }

  #shelf({ message, fields, defaults, thread }: Listening): Shelf {
    const desk = this.#desk(message);
    const byThread = thread !== undefined;
    const name = `${fields}${byThread ? "#" : ""}${defaults ? canonicalJson(defaults) : ""}`;
    let shelf = desk.shelves.get(name);
    if (!shelf) {
      const names = fields === "" ? [] : fields.split(" ");
      shelf = { fields: names, defaults, byThread, tasks: new Groups(), kept: new Groups() };
      desk.shelves.set(name, shelf);
      for (const { id, payload, detail } of desk.kept.values()) {
        shelf.kept.set(slotOn(shelf, payload, detail.thread), id, true);
      }
    }
    return shelf;
  }
}

function slot(key: string, thread: string | null | undefined): string {
  return thread === undefined ? key : key + JSON.stringify(thread);
}

function slotOn(shelf: Shelf, payload: Fields, thread: string | undefined): string {
  const valueOf = (field: string, index: number) =>
    own(payload, field) ?? shelf.defaults?.[index] ?? null;
  const key = canonicalJson(shelf.fields.map(valueOf));
  return slot(key, shelf.byThread ? (thread ?? null) : undefined);
}
