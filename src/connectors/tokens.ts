import { hkdfSync } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { CompactEncrypt, compactDecrypt } from "jose";
import { LRUCache } from "lru-cache";
import type { Queryable } from "../store/database.js";
import { endRenewal, leaseRenewal, readToken, type TokenKey } from "../store/outbox/tokens.js";
import type { Grant, TokenSource } from "./connector.js";

/** Longer than a provider takes to answer, so that only a dead worker's lease runs out. */
const LEASE_MS = 60_000;
const POLL_MS = 50;
const SAVE_TRIES = 600;
/** A token is renewed when this much of its life has passed. */
const USEFUL_LIFE = 0.9;

interface Kept extends Grant {
  readonly renewAt: number;
}

/**
 * Access tokens, shared through the database. A refresh token may work only once, so one worker at
 * a time renews, and what it gets is committed before it is used.
 */
export class Tokens {
  private readonly known = new LRUCache<string, Kept>({ max: 1000 });
  private readonly pending = new Map<string, Promise<Kept>>();

  constructor(private readonly pool: Queryable) {}

  async get(tenant: string, source: TokenSource, stale?: string): Promise<string> {
    const derived = Buffer.from(hkdfSync("sha256", source.credential, tenant, "token", 48));
    const key = derived.subarray(0, 32);
    const name = derived.toString("hex", 32);
    const known = this.known.get(name);
    if (isUsable(known, stale)) return known.accessToken;
    for (let other; (other = this.pending.get(name));) {
      const { accessToken } = await other;
      if (accessToken !== stale) return accessToken;
    }
    const fetching = this.fetch({ tenant, name }, key, source, stale);
    const pending = fetching.finally(() => this.pending.delete(name));
    this.pending.set(name, pending);
    const kept = await pending;
    this.known.set(name, kept);
    return kept.accessToken;
  }

  private async fetch(place: TokenKey, key: Buffer, source: TokenSource, stale?: string) {
    for (;;) {
      const { version, sealed } = await readToken(this.pool, place);
      const kept = sealed ? await unseal(sealed, key) : undefined;
      const refreshToken = kept?.refreshToken;
      if (isUsable(kept, stale)) return kept;
      if (await leaseRenewal(this.pool, place, version, LEASE_MS)) {
        const grant = await source.renew(refreshToken).catch(async (error: unknown) => {
          await endRenewal(this.pool, place, version, null);
          throw error;
        });
        const renewAt = Date.now() + grant.expiresInSeconds * 1000 * USEFUL_LIFE;
        const renewed: Kept = { ...grant, renewAt };
        await this.save(place, version, await seal(renewed, key));
        return renewed;
      }
      await sleep(POLL_MS);
    }
  }

  /** The old refresh token is spent, so the new one must outlast an outage of the database. */
  private async save(place: TokenKey, version: number, sealed: Buffer): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        return await endRenewal(this.pool, place, version, sealed);
      } catch (error) {
        if (tries === SAVE_TRIES) throw error;
        await sleep(1000, undefined, { ref: false });
      }
    }
  }
}

function isUsable(kept: Kept | undefined, stale: string | undefined): kept is Kept {
  return kept !== undefined && kept.accessToken !== stale && Date.now() < kept.renewAt;
}

async function seal(kept: Kept, key: Buffer): Promise<Buffer> {
  const plain = new CompactEncrypt(Buffer.from(JSON.stringify(kept)));
  return Buffer.from(await plain.setProtectedHeader({ alg: "dir", enc: "A256GCM" }).encrypt(key));
}

async function unseal(sealed: Buffer, key: Buffer): Promise<Kept> {
  const { plaintext } = await compactDecrypt(sealed, key);
  return JSON.parse(Buffer.from(plaintext).toString()) as Kept;
}
