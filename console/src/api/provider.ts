/** The company's OpenID Connect provider. Its library is fetched only when it is needed. */
import type { TokenEndpointResponse } from "openid-client";

export interface Tokens {
  readonly access: string;
  readonly refresh: string | undefined;
  readonly identity: string | undefined;
  readonly renewAt: number;
  readonly expiresAt: number;
}

interface Attempt {
  readonly state: string;
  readonly verifier: string;
  readonly view: string;
}

const ATTEMPT = "waybill.sign-in";
const HOME = location.origin + location.pathname;
const TIMEOUT_SECONDS = 10;

const described = document.querySelector<HTMLMetaElement>("meta[name=provider]")?.content;
const provider = Object.fromEntries(new URLSearchParams(described)) as Record<
  "issuer" | "clientId" | "audience" | "scope",
  string
>;

export const hasProvider = described !== undefined;

async function discover() {
  const oidc = await import("openid-client");
  const issuer = new URL(provider.issuer);
  const execute = issuer.protocol === "http:" ? [oidc.allowInsecureRequests] : [];
  const options = { execute, timeout: TIMEOUT_SECONDS };
  const config = await oidc.discovery(issuer, provider.clientId, undefined, oidc.None(), options);
  return { oidc, config };
}

export async function goToProvider(): Promise<void> {
  if (!isSecureContext) throw new Error("the console must be opened with https://");
  const { oidc, config } = await discover();
  const [state, verifier] = [oidc.randomState(), oidc.randomPKCECodeVerifier()];
  const attempt: Attempt = { state, verifier, view: location.hash };
  sessionStorage.setItem(ATTEMPT, JSON.stringify(attempt));
  location.assign(
    oidc.buildAuthorizationUrl(config, {
      redirect_uri: HOME,
      scope: provider.scope,
      // Without it, Auth0 gives an access token that is no JWT.
      audience: provider.audience,
      state,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
    }),
  );
}

/** Undefined unless the provider has just sent the person back. Takes the code out of the address. */
export async function returnFromProvider(): Promise<Tokens | undefined> {
  const address = new URL(location.href);
  const answer = address.searchParams;
  if (!hasProvider || !(answer.has("code") || answer.has("error"))) return undefined;
  const attempt = JSON.parse(sessionStorage.getItem(ATTEMPT) ?? "null") as Attempt | null;
  sessionStorage.removeItem(ATTEMPT);
  history.replaceState(null, "", HOME + (attempt?.view ?? ""));
  if (attempt?.state !== answer.get("state")) {
    throw new Error("this sign-in was used already, or was not begun in this tab (wrong state)");
  }
  const { oidc, config } = await discover();
  const checks = { expectedState: attempt.state, pkceCodeVerifier: attempt.verifier };
  return tokensOf(await oidc.authorizationCodeGrant(config, address, checks));
}

/** If the provider refuses, the old token serves until it expires. Throws if there is no answer. */
export async function renew(old: Tokens, refresh: string): Promise<Tokens> {
  const { oidc, config } = await discover();
  try {
    return tokensOf(await oidc.refreshTokenGrant(config, refresh), old);
  } catch (error) {
    const isRefused = error instanceof oidc.ResponseBodyError && error.status !== 429;
    if (isRefused) return { ...old, refresh: undefined };
    throw error;
  }
}

/** Gives the address at which the provider ends its own session, if it has one. */
export async function revoke({ refresh, identity }: Tokens): Promise<URL | undefined> {
  const { oidc, config } = await discover();
  const endpoints = config.serverMetadata();
  if (refresh && endpoints.revocation_endpoint) {
    // The provider's session is to end even if this fails.
    await oidc.tokenRevocation(config, refresh).catch(() => {});
  }
  if (!endpoints.end_session_endpoint) return undefined;
  // Where the client is the audience too, the API accepts an ID token, so no address may hold one.
  const isHarmless = provider.audience !== provider.clientId;
  const hint = isHarmless && identity && { id_token_hint: identity };
  return oidc.buildEndSessionUrl(config, { post_logout_redirect_uri: HOME, ...hint });
}

/** The library puts the particulars in the provider's own words, or in a cause. */
export function reasonOf(failure: unknown): string {
  const { error, error_description, cause, message } = failure as Error &
    Partial<Record<"error" | "error_description", string>>;
  return error_description ?? error ?? (cause instanceof Error ? cause.message : message);
}

function tokensOf(answer: TokenEndpointResponse, old?: Tokens): Tokens {
  const seconds = answer.expires_in ?? 300;
  return {
    access: answer.access_token,
    refresh: answer.refresh_token ?? old?.refresh,
    identity: answer.id_token ?? old?.identity,
    renewAt: Date.now() + 1000 * Math.max(seconds / 2, seconds - 60),
    // Providers count in whole seconds, so the last one may be short.
    expiresAt: Date.now() + 1000 * (seconds - 1),
  };
}
