import type { Type } from "./type.js";

/**
 * Builds something once for each type, even if callers make a new object for a named type or around
 * a list of fields each time. A record may contain itself, so `build` must put off asking about a
 * record's fields until they are used: see `lazy`.
 */
export function perType<Built>(build: (type: Type) => Built): (type: Type) => Built {
  const named = new Map<string, Built>();
  const unnamed = new WeakMap<object, Built>();
  return (type) => {
    if ("name" in type) return remember(named, type.name, build, type);
    return remember(unnamed, type.kind === "struct" ? type.fields : type, build, type);
  };
}

interface Cache<Key, Built> {
  get(key: Key): Built | undefined;
  set(key: Key, built: Built): unknown;
}

/** The cache's entry for the key, built from `source` if there is none yet. */
export function remember<Key, Source, Built>(
  cache: Cache<Key, Built>,
  key: Key,
  build: (source: Source) => Built,
  source: Source,
): Built {
  let built = cache.get(key);
  if (built === undefined) {
    built = build(source);
    cache.set(key, built);
  }
  return built;
}

export function lazy<Built>(build: () => Built): () => Built {
  let built: Built | undefined;
  return () => (built ??= build());
}
