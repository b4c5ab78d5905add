import { createRemoteJWKSet, errors, jwtVerify, type JWTPayload, type JWTVerifyGetKey } from "jose";
import { isTenantName, partiesOf } from "../../store/keys.js";
import { Refusal } from "../../values/refusal.js";
import { isStorable, normalText } from "../../values/text.js";
import type { Principal } from "./access.js";

export interface JwtSettings {
  readonly jwksUrl: string;
  readonly issuer: string;
  readonly audience: string;
}

export interface VerifiedToken {
  readonly principal: Principal;
  readonly expiresAt: number;
}

export function tokenVerifier(settings: JwtSettings): (token: string) => Promise<VerifiedToken> {
  const keys = keysAt(new URL(settings.jwksUrl));
  // A token cannot be revoked, so one that never expires is refused.
  const options = { issuer: settings.issuer, audience: settings.audience, requiredClaims: ["exp"] };
  return async (token) => {
    try {
      const { payload } = await jwtVerify<{ exp: number }>(token, keys, options);
      return { principal: principalOf(payload), expiresAt: payload.exp * 1000 };
    } catch (error) {
      throw error instanceof errors.JOSEError ? invalidToken(error.message) : error;
    }
  };
}

/** Tells a token that no key fits from an issuer that is down, for which the caller should wait. */
function keysAt(url: URL): JWTVerifyGetKey {
  const remote = createRemoteJWKSet(url);
  return async (header, token) => {
    try {
      return await remote(header, token);
    } catch (error) {
      const isTokensFault =
        error instanceof errors.JWKSNoMatchingKey ||
        error instanceof errors.JWKSMultipleMatchingKeys ||
        error instanceof errors.JOSENotSupported;
      if (isTokensFault) throw error;
      throw new Refusal("UNAVAILABLE", "the keys at WAYBILL_JWKS_URL could not be fetched");
    }
  };
}

function principalOf({ tenant, sub, grants = [], roles = [], party }: JWTPayload): Principal {
  if (!isText(tenant) || !isTenantName(tenant)) throw invalidToken('"tenant" must name a tenant');
  if (!isText(sub) || sub === "") throw invalidToken('"sub" must name the caller');
  if (!isTextList(grants)) throw invalidToken('"grants" must be a list of texts');
  if (!isTextList(roles)) throw invalidToken('"roles" must be a list of texts');
  const parties = [party ?? []].flat();
  if (!isTextList(parties)) throw invalidToken('"party" must be a text, or a list of texts');
  return {
    tenant,
    subject: normalText(sub),
    grants,
    roles: roles.map((role) => normalText(role)),
    parties: partiesOf(parties),
  };
}

function isText(claim: unknown): claim is string {
  return typeof claim === "string" && isStorable(claim);
}

function isTextList(claim: unknown): claim is string[] {
  return Array.isArray(claim) && claim.every(isText);
}

function invalidToken(why: string): Refusal {
  return new Refusal("UNAUTHENTICATED", `the token is not valid: ${why}`);
}
