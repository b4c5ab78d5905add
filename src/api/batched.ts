import DataLoader from "dataloader";
import type { Access } from "./access/access.js";
import type { Services, Viewpoint } from "./context.js";

/**
 * Joins the keys asked for in one turn of the event loop into one read, which answers in their
 * order. Nothing is remembered, so a mutation's answer and a subscription's next item are fresh.
 */
export function batchLoader<Key, Result>(
  read: (keys: readonly Key[]) => Promise<readonly Result[]>,
): DataLoader<Key, Result> {
  const readEachOnce = async (keys: readonly Key[]): Promise<Result[]> => {
    const names = keys.map((key) => JSON.stringify(key));
    const distinct = new Map(keys.map((key, index) => [names[index], key]));
    const results = await read([...distinct.values()]);
    const byName = new Map([...distinct.keys()].map((name, index) => [name, results[index]]));
    return names.map((name) => byName.get(name) as Result);
  };
  return new DataLoader(readEachOnce, {
    cache: false,
    batchScheduleFn: (run) => setImmediate(run),
  });
}

/** A batched read for whoever is calling. One caller's requests and subscriptions share batches. */
export function batched<Key, Result>(
  read: (keys: readonly Key[], services: Services, access: Access) => Promise<readonly Result[]>,
): (context: Viewpoint, key: Key) => Promise<Result> {
  const loaders = new WeakMap<Access, DataLoader<Key, Result>>();
  // The loader outlives the operation that first needed it, so it must not hold its context.
  const create = ({ engine, feed, store, log, limits, access }: Viewpoint) =>
    batchLoader((keys: readonly Key[]) => read(keys, { engine, feed, store, log, limits }, access));
  return (context, key) => {
    const loader = loaders.get(context.access) ?? create(context);
    loaders.set(context.access, loader);
    return loader.load(key);
  };
}
