import { readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { expect } from "chai";
import { principalOf } from "../../src/api/access/claims.js";
import { readJwt } from "../../src/app/token-settings.js";

const [auth0, keycloak, entra] = [
  ...readFileSync("docs/sign-in.md", "utf8").matchAll(/```sh\n([^`]+)```/g),
].map(([, recipe]) => parseEnv(recipe));

describe("a provider's claims, read by the manual's recipe", () => {
  const sam = { tenant: "acme", subject: "sam", grants: ["read"], roles: ["OPS"], parties: [] };
  const shapes = {
    Auth0: [auth0, { sub: "sam", permissions: ["read"], "https://example.com/roles": ["OPS"] }],
    Keycloak: [
      keycloak,
      {
        sub: "sam",
        realm_access: { roles: ["OPS"] },
        resource_access: { waybill: { roles: ["read"] }, other: { roles: ["admin"] } },
        groups: ["/Export desk", "constructor"],
      },
    ],
  };
  for (const [name, [recipe, claims]] of Object.entries(shapes)) {
    it(`are those of ${name}, and cannot change a fixed tenant`, () => {
      expect(principalOf({ ...claims, tenant: "rival" }, readJwt(recipe))).to.deep.equal(sam);
    });
  }

  it("are those of Entra, unless it left the groups out", () => {
    const read = (more) => principalOf({ sub: "x", oid: "sam", ...more }, readJwt(entra));
    const found = read({ roles: ["read"], groups: ["GROUP_ID"] });
    expect(found).to.deep.equal({ ...sam, roles: ["read", "OPS"] });
    expect(() => read({ _claim_names: { groups: "src1" } })).to.throw("too many groups");
  });

  it("are not read with wrong settings", () => {
    expect(() => readJwt({ ...entra, WAYBILL_JWT_GROUP_ROLES: "a=b" })).to.throw("must be JSON");
    expect(() => readJwt({ ...entra, WAYBILL_JWT_TENANT_CLAIM: "tid" })).to.throw("not both");
    expect(() => readJwt({ WAYBILL_OIDC_CLIENT_ID: "a" })).to.throw("must be set too");
  });
});
