import { isTenantName, partiesOf } from "../../store/keys.js";
import { Refusal } from "../../values/refusal.js";
import { isStorable, normalText } from "../../values/text.js";
import type { Principal } from "./access.js";

/** Where a provider's tokens say who the caller is. */
export interface ClaimSettings {
  readonly paths?: {
    readonly [Claim in "tenant" | "subject" | "grants" | "roles" | "party" | "groups"]?:
      string | undefined;
  };
  /** Of every caller, whatever their token says. */
  readonly tenant?: string | undefined;
  readonly groupRoles?: ReadonlyMap<string, readonly string[]> | undefined;
}

export function principalOf(payload: object, settings: ClaimSettings): Principal {
  const { paths = {}, groupRoles } = settings;
  function textsAt(path: string): string[] {
    const texts = [claimAt(payload, path) ?? []].flat();
    if (!texts.every(isText)) throw invalidToken(`"${path}" must be a text, or a list of texts`);
    return texts.map((text) => normalText(text));
  }
  function listAt(path: string): string[] {
    const list = claimAt(payload, path) ?? [];
    if (Array.isArray(list) && list.every(isText)) return list.map((text) => normalText(text));
    throw invalidToken(`"${path}" must be a list of texts`);
  }

  const { tenant: tenantPath = "tenant", subject: subjectPath = "sub", groups = "groups" } = paths;
  const tenant = settings.tenant ?? claimAt(payload, tenantPath);
  if (!isText(tenant) || !isTenantName(tenant)) {
    throw invalidToken(`"${tenantPath}" must name a tenant`);
  }
  const subject = claimAt(payload, subjectPath);
  if (!isText(subject) || subject === "") {
    throw invalidToken(`"${subjectPath}" must name the caller`);
  }
  // Entra leaves out a long list of groups, and says only where to ask for it.
  if (groupRoles && claimAt(payload, `_claim_names.${groups}`) !== undefined) {
    throw invalidToken("it has too many groups to list: have the provider send only those in use");
  }
  const ofGroups = groupRoles ? textsAt(groups).flatMap((it) => groupRoles.get(it) ?? []) : [];
  return {
    tenant,
    subject: normalText(subject),
    grants: listAt(paths.grants ?? "grants"),
    roles: [...new Set([...listAt(paths.roles ?? "roles"), ...ofGroups])],
    parties: partiesOf(textsAt(paths.party ?? "party")),
  };
}

/** A dot leads into an object, but may also be part of a name, as in `https://example.com/roles`. */
function claimAt(within: unknown, path: string): unknown {
  if (typeof within !== "object" || within === null) return undefined;
  const claims = new Map<string, unknown>(Object.entries(within));
  if (claims.has(path)) return claims.get(path);
  for (const [name, inner] of claims) {
    if (!path.startsWith(`${name}.`)) continue;
    const found = claimAt(inner, path.slice(name.length + 1));
    if (found !== undefined) return found;
  }
  return undefined;
}

function isText(claim: unknown): claim is string {
  return typeof claim === "string" && isStorable(claim);
}

export function invalidToken(why: string): Refusal {
  return new Refusal("UNAUTHENTICATED", `the token is not valid: ${why}`);
}
