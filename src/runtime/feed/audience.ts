import { EVENT_KINDS, type EventKind } from "../../kernel/events.js";
import type { EventFilter } from "../../store/feed/read-history.js";
import type { FeedInterest } from "../../store/feed/read-recent.js";
import { own } from "../../values/fields.js";
import type { Value } from "../../values/value.js";
import type { FeedEvent } from "./cursor.js";
import { matches } from "./filter.js";

/** Under this release, a partner sees nothing of a case whose scopes never named one of these. */
export interface Parties {
  readonly release: number;
  readonly scopes: readonly { readonly fact: string; readonly values: readonly Value[] }[];
}

export interface Listener {
  readonly tenant: string;
  readonly filter: EventFilter;
  scopeFacts(): readonly string[];
  /** The same object until they change. Undefined if it may see any case. */
  parties(): Parties | undefined;
  receive(event: FeedEvent): void;
}

/** With more watched cases than this, looking each up costs more than reading past the others. */
const MOST_CASES_NAMED = 100;

/** The subscribers that keep up, indexed so that an event meets only those that may want it. */
export class Audience {
  /** Each with the parties under which it is indexed. */
  readonly #listeners = new Map<Listener, Parties | undefined>();
  readonly #byTopic = new Map<string, Set<Listener>>();
  /** By tenant, and then by the release that their parties hold for. */
  readonly #partners = new Map<string, Map<number, Set<Listener>>>();
  readonly #countByKind = new Map<EventKind, number>();

  get isEmpty(): boolean {
    return this.#listeners.size === 0;
  }

  add(listener: Listener): void {
    const { tenant, filter } = listener;
    const parties = filter.caseKey ? undefined : listener.parties();
    this.#listeners.set(listener, parties);
    this.#count(listener, 1);
    for (const topic of topicsOf(listener, parties)) addUnder(this.#byTopic, topic, listener);
    if (!parties) return;
    const partners = this.#partners.get(tenant) ?? new Map<number, Set<Listener>>();
    this.#partners.set(tenant, partners);
    addUnder(partners, parties.release, listener);
  }

  delete(listener: Listener): void {
    const parties = this.#listeners.get(listener);
    if (!this.#listeners.delete(listener)) return;
    this.#count(listener, -1);
    for (const topic of topicsOf(listener, parties)) deleteUnder(this.#byTopic, topic, listener);
    const partners = this.#partners.get(listener.tenant);
    if (parties && partners) deleteUnder(partners, parties.release, listener);
    if (partners?.size === 0) this.#partners.delete(listener.tenant);
  }

  wantsAny(kinds: Iterable<EventKind>): boolean {
    for (const kind of kinds) if (this.#countByKind.get(kind)) return true;
    return false;
  }

  /** What the next read must bring. Parties are indexed anew only here, so it brings their facts. */
  interest(): FeedInterest {
    const listeners = [...this.#listeners.keys()];
    const scopeFacts = new Set<string>();
    const watchers: Listener[] = [];
    const others: Listener[] = [];
    for (const listener of listeners) {
      if (!listener.filter.caseKey && listener.parties() !== this.#listeners.get(listener)) {
        this.delete(listener);
        this.add(listener);
      }
      for (const fact of listener.scopeFacts()) scopeFacts.add(fact);
      (listener.filter.caseKey && listener.filter.caseType ? watchers : others).push(listener);
    }
    const named = watchers.length <= MOST_CASES_NAMED ? watchers : [];
    const broad = named === watchers ? others : listeners;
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

  /** `release` was in force when the event was read. */
  deliver(event: FeedEvent, release: number): void {
    const offer = (listener: Listener) => {
      if (listener.tenant === event.tenant && matches(listener.filter, event)) {
        listener.receive(event);
      }
    };
    const under = (topic: string) => this.#byTopic.get(`${event.tenant} ${topic}`) ?? [];
    for (const topic of [JSON.stringify(event.caseKey), event.kind, "*"])
      under(topic).forEach(offer);
    const partners = this.#partners.get(event.tenant);
    if (!partners) return;
    const concerned = new Set<Listener>();
    for (const [fact, value] of Object.entries(event.scope)) {
      for (const party of [value, ...(own(event.parties, fact) ?? [])]) {
        for (const listener of under(partyTopic(fact, party))) concerned.add(listener);
      }
    }
    // After a deploy a partner may see anything, until an event has made it look at its access.
    for (const [number, listeners] of partners) {
      if (number !== release) for (const listener of listeners) concerned.add(listener);
    }
    concerned.forEach(offer);
  }

  #count({ filter }: Listener, change: number): void {
    for (const kind of filter.kinds ?? EVENT_KINDS) {
      this.#countByKind.set(kind, (this.#countByKind.get(kind) ?? 0) + change);
    }
  }
}

/** Only a partner's topics can have an event in common. */
function topicsOf({ tenant, filter }: Listener, parties: Parties | undefined): string[] {
  const topics =
    parties?.scopes.flatMap(({ fact, values }) => values.map((it) => partyTopic(fact, it))) ??
    (filter.caseKey ? [JSON.stringify(filter.caseKey)] : (filter.kinds ?? ["*"]));
  return topics.map((topic) => `${tenant} ${topic}`);
}

function partyTopic(fact: string, party: Value): string {
  return `${fact}=${JSON.stringify(party)}`;
}

function addUnder<Key>(sets: Map<Key, Set<Listener>>, key: Key, listener: Listener): void {
  sets.set(key, (sets.get(key) ?? new Set<Listener>()).add(listener));
}

function deleteUnder<Key>(sets: Map<Key, Set<Listener>>, key: Key, listener: Listener): void {
  const listeners = sets.get(key);
  if (listeners?.delete(listener) && listeners.size === 0) sets.delete(key);
}
