import { z } from "zod";
import { isTenantName } from "../store/keys.js";
import { normalText } from "../values/text.js";
import { anyText, type Environment, type Format, readVariable, webAddress } from "./environment.js";
import { SetupError } from "./setup-error.js";

const tenantName: Format<string> = {
  expected: "a tenant's name, such as acme or acme_asia",
  parse: (text) => (isTenantName(text) ? text : undefined),
};

const GroupRoles = z.record(z.string(), z.union([z.string(), z.array(z.string())]));

const groupRoles: Format<Map<string, string[]>> = {
  expected: 'JSON that gives each group its roles, such as {"Export desk": ["OPS", "DOCS"]}',
  parse(text) {
    try {
      return new Map(
        Object.entries(GroupRoles.parse(JSON.parse(text))).map(([group, roles]) => [
          normalText(group),
          [roles].flat().map((role) => normalText(role)),
        ]),
      );
    } catch {
      return undefined;
    }
  },
};

/** All three or none: with no audience, a token meant for any other service would be let in. */
export function readJwt(environment: Environment) {
  const text = (name: string) => readVariable(environment, name, anyText);
  const given = {
    WAYBILL_JWKS_URL: readVariable(environment, "WAYBILL_JWKS_URL", webAddress),
    WAYBILL_JWT_ISSUER: text("WAYBILL_JWT_ISSUER"),
    WAYBILL_JWT_AUDIENCE: text("WAYBILL_JWT_AUDIENCE"),
  };
  const [jwksUrl, issuer, audience] = Object.values(given);
  const clientId = text("WAYBILL_OIDC_CLIENT_ID");
  if (!jwksUrl && !issuer && !audience && !clientId) return undefined;
  if (!jwksUrl || !issuer || !audience) {
    const missing = Object.entries(given).flatMap(([name, value]) => (value ? [] : [name]));
    throw new SetupError(`${missing.join(" and ")} must be set too, for JWTs to be checked`);
  }
  // The console finds the provider at the issuer's address.
  if (clientId) readVariable(environment, "WAYBILL_JWT_ISSUER", webAddress);
  const tenant = readVariable(environment, "WAYBILL_JWT_TENANT", tenantName);
  const paths = {
    tenant: text("WAYBILL_JWT_TENANT_CLAIM"),
    subject: text("WAYBILL_JWT_SUBJECT_CLAIM"),
    grants: text("WAYBILL_JWT_GRANTS_CLAIM"),
    roles: text("WAYBILL_JWT_ROLES_CLAIM"),
    party: text("WAYBILL_JWT_PARTY_CLAIM"),
    groups: text("WAYBILL_JWT_GROUPS_CLAIM"),
  };
  if (tenant && paths.tenant) {
    throw new SetupError("Set WAYBILL_JWT_TENANT or WAYBILL_JWT_TENANT_CLAIM, but not both");
  }
  return {
    jwksUrl,
    issuer,
    audience,
    tenant,
    paths,
    groupRoles: readVariable(environment, "WAYBILL_JWT_GROUP_ROLES", groupRoles),
    clientId,
    scope: text("WAYBILL_OIDC_SCOPE"),
  };
}
