import { clear } from "idb-keyval";
import { createStore, useStore, type Store } from "../store";

const PREFIX = "waybill.draft.";
const KEPT_MS = 7 * 86_400_000;

interface Saved {
  readonly at: number;
  readonly value: unknown;
}

/** Drafts are stored under their author's name, so nobody else's page can read them. */
let ownPrefix = PREFIX;
const stores = new Map<string, Store<unknown>>();

function read(key: string): Saved | null {
  return JSON.parse(localStorage.getItem(key) ?? "null") as Saved | null;
}

function write(key: string, value: unknown): void {
  localStorage.removeItem(key);
  if (value === undefined) return;
  try {
    localStorage.setItem(key, JSON.stringify({ at: Date.now(), value }));
  } catch {
    // The browser's storage is full. The draft still lasts while the page is open.
  }
}

function storedKeys(): string[] {
  return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
}

/** Says who has signed in. Erases the drafts of anyone else, and those that are a week old. */
export function keepDraftsOf(person: readonly (string | null)[]): void {
  ownPrefix = PREFIX + JSON.stringify(person);
  for (const key of storedKeys()) {
    const isKept = key.startsWith(ownPrefix) && (read(key)?.at ?? 0) > Date.now() - KEPT_MS;
    if (!isKept) localStorage.removeItem(key);
  }
}

/** A draft's files are in IndexedDB until they are uploaded. If it has no room, they last as the page does. */
export async function withKeptFiles(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch {}
}

export function eraseDrafts(): void {
  for (const key of storedKeys()) localStorage.removeItem(key);
  void withKeptFiles(clear);
}

/** What has been typed and not sent, as JSON. It outlasts a reload. Undefined erases it. */
export function draftStore<Value>(name: string): Store<Value | undefined> {
  const key = ownPrefix + name;
  if (!stores.has(key)) {
    const store = createStore(read(key)?.value);
    store.subscribe(() => write(key, store.get()));
    stores.set(key, store);
  }
  return stores.get(key) as Store<Value | undefined>;
}

export function useFormDraft<Value>(name: string) {
  const store = draftStore<Value>(name);
  return [useStore(store), store.set] as const;
}
