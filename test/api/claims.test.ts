import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { parseEnv } from "node:util";
import { expect } from "chai";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { readJwt } from "../../src/app/token-settings.js";
import { listenOnLoopback } from "../support/loopback.js";
import { startApi } from "./support/api.js";

const [auth0, keycloak, entra] = [
  ...readFileSync("docs/sign-in.md", "utf8").matchAll(/```sh\n([^`]+)```/g),
].map(([, recipe]) => parseEnv(recipe));

const ME = "{ me { tenant subject grants roles parties } }";

describe("a provider's signed token, read by the manual's recipe", () => {
  const sam = { tenant: "acme", subject: "sam", grants: ["read"], roles: ["OPS"], parties: [] };
  const jwks = createServer();
  let keys, jwksUrl, api, databaseUrl;
  before(async () => {
    keys = await generateKeyPair("RS256");
    const key = { ...(await exportJWK(keys.publicKey)), kid: "one", use: "sig" };
    jwks.on("request", (_, response) => response.end(JSON.stringify({ keys: [key] })));
    jwksUrl = `http://127.0.0.1:${await listenOnLoopback(jwks)}/`;
  });
  afterEach(async () => {
    await api?.stop();
    api = undefined;
  });
  after(() => jwks.close());

  /** Gives the caller who has these claims. With no client, the server never calls the issuer. */
  async function serve(recipe) {
    api = await startApi({
      databaseUrl,
      jwt: { ...readJwt(recipe), jwksUrl, clientId: undefined },
    });
    databaseUrl = api.databaseUrl;
    return async (claims) =>
      api.as(
        await new SignJWT({ ...claims, tenant: "rival" })
          .setProtectedHeader({ alg: "RS256", typ: "JWT", kid: "one" })
          .setExpirationTime("1m")
          .sign(keys.privateKey),
      );
  }

  it("is Auth0's", async () => {
    const callerWith = await serve(auth0);
    const caller = await callerWith({
      iss: "https://acme.eu.auth0.com/",
      aud: ["https://waybill.example.com", "https://acme.eu.auth0.com/userinfo"],
      sub: "auth0|1",
      scope: "openid profile offline_access",
      permissions: ["read"],
      "https://example.com/roles": ["OPS"],
    });
    expect(await caller.get(ME)).to.deep.equal({ ...sam, subject: "auth0|1" });
  });

  it("is Keycloak's access token, and not its ID token", async () => {
    const callerWith = await serve(keycloak);
    const claims = {
      iss: "https://id.example.com/realms/acme",
      aud: ["waybill-api", "account"],
      azp: "waybill",
      sub: "sam",
      realm_access: { roles: ["default-roles-acme"] },
      resource_access: { waybill: { roles: ["read"] }, other: { roles: ["admin"] } },
      groups: ["/Export desk", "constructor"],
    };
    const me = await (await callerWith(claims)).get(ME);
    expect(me).to.deep.equal({ ...sam, roles: ["default-roles-acme", "OPS"] });
    const identity = await callerWith({ ...claims, aud: "waybill" });
    expect((await identity.refusal(ME)).message).to.include('"aud"');
  });

  it("is Entra's, unless it left the groups out", async () => {
    const callerWith = await serve(entra);
    const iss = "https://login.microsoftonline.com/DIRECTORY_ID/v2.0";
    const claims = { iss, aud: "API_CLIENT_ID", sub: "x", oid: "sam", scp: "access", ver: "2.0" };
    const caller = await callerWith({ ...claims, roles: ["read"], groups: ["GROUP_ID"] });
    expect(await caller.get(ME)).to.deep.equal({ ...sam, roles: ["read", "OPS"] });
    const identity = await callerWith({ ...claims, aud: "CONSOLE_CLIENT_ID", roles: ["read"] });
    expect((await identity.refusal(ME)).message).to.include('"aud"');
    const crowded = await callerWith({ ...claims, _claim_names: { groups: "src1" } });
    expect((await crowded.refusal(ME)).message).to.include("too many groups");
  });

  it("is not read with wrong settings", () => {
    expect(() => readJwt({ ...entra, WAYBILL_JWT_GROUP_ROLES: "a=b" })).to.throw("must be JSON");
    expect(() => readJwt({ ...entra, WAYBILL_JWT_TENANT_CLAIM: "tid" })).to.throw("not both");
    expect(() => readJwt({ WAYBILL_OIDC_CLIENT_ID: "a" })).to.throw("must be set too");
  });
});
