import { LRUCache } from "lru-cache";
import { isApiKey } from "../../store/keys.js";
import { Refusal } from "../../values/refusal.js";
import { batchLoader } from "../batched.js";
import type { Services } from "../context.js";
import { Access, type Principal } from "./access.js";
import { tokenVerifier, type JwtSettings } from "./tokens.js";

/**
 * Gives its bearer's access as it is at that moment, or throws UNAUTHENTICATED. It asks the
 * database each time, so a revocation or a deploy on any node counts from the very next request.
 */
export type Credential = () => Promise<Access>;

/** Reads the value of an `Authorization` header. */
export type Identify = (authorization: unknown) => Promise<Credential>;

export function identifier({ store, engine }: Services, jwt?: JwtSettings): Identify {
  const keys = batchLoader(async (given: readonly string[]) => {
    const found = await store.findKeys(given);
    // Each in a promise of its own, so that one tenant's release cannot fail another's callers.
    return found.map((key) => ({
      state: key?.state,
      access: key?.state === "ACTIVE" && accessOf(key, key.release),
    }));
  });
  const releases = batchLoader((given: readonly string[]) => store.findReleaseNumbers(given));
  const verify = jwt && tokenVerifier(jwt);
  // Equal callers get the same object, under which their reads are batched together.
  const known = new LRUCache<string, Access>({ max: 10_000 });

  async function accessOf(
    { tenant, subject, grants, roles, parties }: Principal,
    number: number,
  ): Promise<Access> {
    const principal = { tenant, subject, grants, roles, parties };
    const release = number === 0 ? null : await engine.releases.get(tenant, number);
    const name = JSON.stringify([principal, number]);
    const access = known.get(name) ?? new Access(principal, release ?? null);
    known.set(name, access);
    return access;
  }

  async function byKey(key: string): Promise<Access> {
    const { state, access } = await keys.load(key);
    if (state === "EXPIRED") throw unauthenticated("the API key has expired");
    if (!access) throw unauthenticated("the API key is unknown, or has been revoked");
    return access;
  }

  return async (authorization) => {
    const bearer = typeof authorization === "string" && /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!bearer) throw unauthenticated("send `Authorization: Bearer` with an API key or a token");
    if (isApiKey(bearer) || !verify) return () => byKey(bearer);
    const { principal, expiresAt } = await verify(bearer);
    return async () => {
      if (Date.now() >= expiresAt) throw unauthenticated("the token has expired");
      return accessOf(principal, await releases.load(principal.tenant));
    };
  };
}

function unauthenticated(why: string): Refusal {
  return new Refusal("UNAUTHENTICATED", why);
}
