import { LRUCache } from "lru-cache";
import { z } from "zod";

const KEPT_MS = 60_000;
const TIMEOUT_MS = 2000;

const Endpoints = z.object({ token_endpoint: z.url(), revocation_endpoint: z.url().optional() });

/**
 * The origins that the console calls to sign in, renew and sign out. A provider may keep those
 * endpoints away from its issuer. While it does not answer, the last known origins stand, since
 * the console must still open for those who have a key.
 */
export function providerOrigins(issuer: string): () => Promise<readonly string[]> {
  const own = new URL(issuer).origin;
  const cache = new LRUCache<string, readonly string[]>({
    max: 1,
    ttl: KEPT_MS,
    allowStale: true,
    fetchMethod: (_issuer, known) =>
      endpointsOf(issuer).then(
        (endpoints) => [...new Set([own, ...endpoints.map((it) => new URL(it).origin)])],
        () => known ?? [own],
      ),
  });
  return () => cache.forceFetch(issuer);
}

async function endpointsOf(issuer: string): Promise<string[]> {
  const address = `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`;
  const response = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  return Object.values(Endpoints.parse(await response.json())).flatMap((it) => it ?? []);
}
