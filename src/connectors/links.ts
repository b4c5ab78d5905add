import type { Pool } from "pg";
import { readSecret, withoutSecret } from "../executors/secrets.js";
import { EvidenceStore } from "../store/evidence.js";
import { readLastPost } from "../store/inbox/last-post.js";
import { DEFAULT_LIMITS } from "../values/limits.js";
import type { Link, TokenSource } from "./connector.js";
import { HttpClient } from "./egress/client.js";
import { guardedLookup } from "./egress/lookup.js";
import { type EgressRule, egressRule } from "./egress/rule.js";
import { messageOf, NotSent } from "./not-sent.js";
import { Tokens } from "./tokens.js";

export interface OpenLink<Settings = unknown> {
  readonly link: Link<Settings>;
  /** Strikes out the secrets and tokens that the link has given. All text from a call needs it. */
  readonly redact: (text: string) => string;
  /** Lets the requests that are under way finish, and no more begin. */
  readonly expire: () => void;
  /** Whether the provider may have acted on a request, whatever has failed since. */
  readonly mayHaveActed: () => boolean;
}

/** A process's connections and tokens, from which each call of a connector gets its link. */
export class Links {
  private readonly rule: EgressRule;
  private readonly http: HttpClient;
  private readonly tokens: Tokens;

  constructor(
    private readonly pool: Pool,
    egressAllow: readonly string[],
  ) {
    this.rule = egressRule(egressAllow);
    this.http = new HttpClient(this.rule);
    this.tokens = new Tokens(pool);
  }

  open<Settings>(tenant: string, settings: Settings, signal: AbortSignal): OpenLink<Settings> {
    const secrets = new Set<string>();
    const conceal = (secret: string) => {
      const inJson = JSON.stringify(secret).slice(1, -1);
      secrets.add(secret).add(encodeURIComponent(secret)).add(inJson);
      return secret;
    };
    const redact = (text: string) => [...secrets].reduce(withoutSecret, text);
    let expired = false;
    const awaitingExpiry: (() => void)[] = [];
    const onExpiry = (listener: () => void) => {
      if (expired) listener();
      else awaitingExpiry.push(listener);
    };
    let made = 0;
    const counted = async <Answer>(request: () => Promise<Answer>) => {
      if (expired) throw new NotSent("time ran out before the request was made", "later");
      made++;
      return request().catch((error: unknown) => {
        if (error instanceof NotSent) made--;
        throw error;
      });
    };
    // A renewal is shared with other links, which could not strike this one's secrets from its error.
    const guarded = (source: TokenSource): TokenSource => ({
      credential: source.credential,
      renew: (refreshToken) =>
        source.renew(refreshToken && conceal(refreshToken)).catch((error: unknown) => {
          throw noToken(error, redact);
        }),
    });
    const link: Link<Settings> = {
      tenant,
      settings,
      signal,
      secret: (name) =>
        readSecret(tenant, name).then(conceal, (error: unknown) => {
          throw new NotSent(messageOf(error), "once mended");
        }),
      request: (request) => counted(() => this.http.request(request, signal)),
      stream: (request) => counted(() => this.http.stream(request, signal)),
      lookup: (host, port) => guardedLookup(this.rule, host, port),
      onExpiry,
      // The limits are only on what is stored.
      evidence: (id) => new EvidenceStore(this.pool, DEFAULT_LIMITS).read(tenant, id),
      lastPost: (channel, thread) => readLastPost(this.pool, tenant, channel, thread),
      token: async (source, stale) => {
        // Neither a renewal counts, nor the request that was refused for its stale token.
        const before = stale === undefined ? made : Math.max(0, made - 1);
        try {
          // The renewal goes on when this call has given up on it, so that its grant is not lost.
          const token = await new Promise<string>((resolve, reject) => {
            onExpiry(() => reject(new NotSent("no access token came in time", "later")));
            this.tokens.get(tenant, guarded(source), stale).then(resolve, reject);
          });
          return conceal(token);
        } catch (error) {
          throw noToken(error, redact);
        } finally {
          made = before;
        }
      },
    };
    const expire = () => {
      expired = true;
      for (const listener of awaitingExpiry.splice(0)) listener();
    };
    return { link, redact, expire, mayHaveActed: () => made > 0 };
  }

  close(): Promise<void> {
    return this.http.close();
  }
}

function noToken(error: unknown, redact: OpenLink["redact"]): NotSent {
  const why = redact(messageOf(error));
  if (error instanceof NotSent) return new NotSent(why, error.retry, error.retryAfterMs);
  return new NotSent(`no access token was obtained: ${why}`, "later");
}
