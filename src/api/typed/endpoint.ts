import type { GraphQLSchema } from "graphql";
import { LRUCache } from "lru-cache";
import type { ReleaseKey } from "../../store/deploy/releases.js";
import type { Access } from "../access/access.js";
import { batchLoader } from "../batched.js";
import type { Services } from "../context.js";
import { found } from "../lookups.js";
import { coreSchema } from "../schema.js";
import type { Endpoint } from "../transport/endpoint.js";
import { sightOf, type Sight } from "./sight.js";
import { typedSchema } from "./typed-schema.js";

/** One serves all of a tenant's callers who have the same rights, whatever their party. */
const KEPT_SCHEMAS = 256;

export function typedEndpoint({ store }: Pick<Services, "store">): Endpoint {
  const stamps = batchLoader((keys: readonly ReleaseKey[]) => store.readSourceStamps(keys));
  const sights = new WeakMap<Access, Sight>();
  const schemas = new LRUCache<string, GraphQLSchema, () => Promise<GraphQLSchema>>({
    max: KEPT_SCHEMAS,
    fetchMethod: (_name, _stale, { context: build }) => build(),
    // A schema that is evicted while it is being built is still owed to those who wait for it.
    ignoreFetchAbort: true,
  });

  async function schemaFor(access: Access): Promise<GraphQLSchema> {
    const { tenant, release } = access;
    if (!release) return coreSchema();
    const { number, linked } = release;
    const sight = sights.get(access) ?? sightOf(access);
    sights.set(access, sight);
    // A deploy that changes only comments changes the descriptions, and makes no new release.
    const stamp = await stamps.load({ tenant, number });
    return schemas.forceFetch(JSON.stringify([tenant, number, stamp, sight]), {
      async context() {
        const { sources } = found(await store.readRelease(tenant, number), "release");
        return typedSchema(linked, sources, sight);
      },
    });
  }

  return { path: "/graphql/typed", schemaFor };
}
