import { useSyncExternalStore } from "react";

/** A value that outlives the components that show it. */
export interface Store<Value> {
  readonly get: () => Value;
  readonly set: (value: Value) => void;
  readonly subscribe: (listener: () => void) => () => void;
}

export function createStore<Value>(value: Value): Store<Value> {
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** One of some choices, which the browser remembers. */
export function createPreference<Choice extends string>(
  name: string,
  choices: readonly Choice[],
  fallback: Choice,
): Store<Choice> {
  const key = `waybill.${name}`;
  const store = createStore(choices.find((it) => it === localStorage.getItem(key)) ?? fallback);
  store.subscribe(() => localStorage.setItem(key, store.get()));
  return store;
}

export function useStore<Value>(store: Store<Value>): Value {
  return useSyncExternalStore(store.subscribe, store.get);
}
