import { EVENT_KINDS, type EventKind } from "../../kernel/events.js";
import type { EventFilter } from "../../store/feed/read-history.js";
import type { FeedInterest } from "../../store/feed/read-recent.js";
import type { FeedEvent } from "./cursor.js";
import { matches } from "./filter.js";

export interface Listener {
  readonly tenant: string;
  readonly filter: EventFilter;
  scopeFacts(): readonly string[];
  receive(event: FeedEvent): void;
}

/** With more watched cases than this, looking each up costs more than reading past the others. */
const MOST_CASES_NAMED = 100;

/** The subscribers that keep up, indexed so that an event meets only those that may want it. */
export class Audience {
  readonly #listeners = new Set<Listener>();
  readonly #byTopic = new Map<string, Set<Listener>>();
  readonly #countByKind = new Map<EventKind, number>();

  get isEmpty(): boolean {
    return this.#listeners.size === 0;
  }

  add(listener: Listener): void {
    this.#listeners.add(listener);
    this.#count(listener, 1);
    for (const topic of topicsOf(listener)) {
      this.#byTopic.set(topic, (this.#byTopic.get(topic) ?? new Set<Listener>()).add(listener));
    }
  }

  delete(listener: Listener): void {
    if (!this.#listeners.delete(listener)) return;
    this.#count(listener, -1);
    for (const topic of topicsOf(listener)) {
      const listeners = this.#byTopic.get(topic);
      if (listeners?.delete(listener) && listeners.size === 0) this.#byTopic.delete(topic);
    }
  }

  wantsAny(kinds: Iterable<EventKind>): boolean {
    for (const kind of kinds) if (this.#countByKind.get(kind)) return true;
    return false;
  }

  interest(): FeedInterest {
    const scopeFacts = new Set<string>();
    const watchers: Listener[] = [];
    const others: Listener[] = [];
    for (const listener of this.#listeners) {
      for (const fact of listener.scopeFacts()) scopeFacts.add(fact);
      (listener.filter.caseKey && listener.filter.caseType ? watchers : others).push(listener);
    }
    const named = watchers.length <= MOST_CASES_NAMED ? watchers : [];
    const broad = named === watchers ? others : [...this.#listeners];
    const kindLists = new Set(broad.map(({ filter }) => filter.kinds ?? EVENT_KINDS));
    return {
      tenants: [...new Set(broad.map(({ tenant }) => tenant))],
      kinds: [...new Set([...kindLists].flat())],
      cases: named.map(({ tenant, filter }) => [
        tenant,
        filter.caseType ?? "",
        JSON.stringify(filter.caseKey),
      ]),
      scopeFacts: [...scopeFacts],
    };
  }

  deliver(event: FeedEvent): void {
    for (const topic of [JSON.stringify(event.caseKey), event.kind, "*"]) {
      for (const listener of this.#byTopic.get(`${event.tenant} ${topic}`) ?? []) {
        if (listener.tenant !== event.tenant || !matches(listener.filter, event)) continue;
        listener.receive(event);
      }
    }
  }

  #count({ filter }: Listener, change: number): void {
    for (const kind of filter.kinds ?? EVENT_KINDS) {
      this.#countByKind.set(kind, (this.#countByKind.get(kind) ?? 0) + change);
    }
  }
}

/** An event is under at most one of a listener's topics. */
function topicsOf({ tenant, filter }: Listener): string[] {
  const topics = filter.caseKey ? [JSON.stringify(filter.caseKey)] : (filter.kinds ?? ["*"]);
  return topics.map((topic) => `${tenant} ${topic}`);
}
