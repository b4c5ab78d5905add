import { createRemoteJWKSet, errors, jwtVerify, type JWTVerifyGetKey } from "jose";
import { Refusal } from "../../values/refusal.js";
import type { Principal } from "./access.js";
import { type ClaimSettings, invalidToken, principalOf } from "./claims.js";

export interface JwtSettings extends ClaimSettings {
  readonly jwksUrl: string;
  readonly issuer: string;
  readonly audience: string;
  /** With it, the console signs people in at the issuer. */
  readonly clientId?: string | undefined;
  readonly scope?: string | undefined;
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
      return { principal: principalOf(payload, settings), expiresAt: payload.exp * 1000 };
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
