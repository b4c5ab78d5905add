import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "chai";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { createKey, listKeys } from "../../src/store/keys.js";
import { until } from "../support/until.js";
import { startApi, useApi } from "./support/api.js";

const ME = "{ me { tenant subject grants roles party } }";

describe("an API key", () => {
  const api = useApi();

  it("speaks for what it was made with, and is stored only as a hash", async () => {
    const { admin, name } = await api.tenant(null);
    const { id, key } = await admin.get(
      `mutation { createKey(subject: "sam", grants: "read", roles: "SHIPPER", party: "acme") { id key } }`,
    );
    expect(await api.as(key).get(ME)).to.deep.equal({
      tenant: name,
      subject: "sam",
      grants: ["read"],
      roles: ["SHIPPER"],
      party: "acme",
    });
    const { rows } = await api.database.pool.query(
      "select k::text as text, encode(hash, 'escape') as hash from waybill.api_keys k",
    );
    expect(JSON.stringify(rows)).to.include(id).and.not.to.include(key.slice(3));

    const revoke = (given) => admin.get(`mutation { revokeKey(id: "${given}") }`);
    expect([await revoke(id), await revoke(id), await revoke("nonsense")]).to.deep.equal([
      true,
      false,
      false,
    ]);
    expect((await api.as(key).refusal(ME)).code).to.equal("UNAUTHENTICATED");
    const keys = await listKeys(api.database, name);
    expect(keys.map(({ subject, revokedAt }) => [subject, revokedAt !== null])).to.deep.equal([
      ["root", false],
      ["sam", true],
    ]);
  });

  it("is not made with a misspelt grant, or for a tenant whose secrets could be another's", async () => {
    const refusal = (request) =>
      createKey(api.database.pool, { tenant: "acme", subject: "sam", ...request }).catch(
        ({ message }) => message,
      );
    expect(await refusal({ grants: ["raed"] })).to.equal(
      '"raed" is not a grant; did you mean `read`?',
    );
    expect(await refusal({ tenant: "acme__erp" })).to.include("cannot name a tenant");
  });
});

describe("a JWT", () => {
  const jwt = { jwksUrl: "", issuer: "https://issuer.example", audience: "waybill" };
  let issuer, keys;
  let isIssuerUp = true;
  before(async () => {
    keys = await generateKeyPair("ES256");
    const body = JSON.stringify({ keys: [await exportJWK(keys.publicKey)] });
    issuer = createServer((_, response) =>
      response.writeHead(isIssuerUp ? 200 : 500).end(body),
    ).listen(0, "127.0.0.1");
    await once(issuer, "listening");
    jwt.jwksUrl = `http://127.0.0.1:${issuer.address().port}/`;
  });
  const api = useApi({ jwt });
  after(() => issuer.close());

  const seconds = (ahead) => Math.ceil(Date.now() / 1000) + ahead;
  const claims = (more) => ({
    iss: jwt.issuer,
    aud: jwt.audience,
    exp: seconds(60),
    tenant: "signed",
    sub: "sam",
    ...more,
  });
  const sign = (more = {}, key = keys.privateKey) =>
    new SignJWT(claims(more)).setProtectedHeader({ alg: "ES256" }).sign(key);

  it("speaks for its claims", async () => {
    const home = await api.tenant();
    await home.admin.publish("Opened", { no: "A1", customer: "acme" });
    await home.admin.publish("Opened", { no: "R1", customer: "rival" });
    const shipper = api.as(await sign({ tenant: home.name, roles: ["SHIPPER"], party: "acme" }));
    expect((await shipper.get("{ cases { nodes { key } } }")).nodes).to.deep.equal([
      { key: ["A1"] },
    ]);
  });

  it("has its names composed", async () => {
    const token = await sign({ sub: "Lê".normalize("NFD"), party: "Việt".normalize("NFD") });
    const me = await api.as(token).get("{ me { subject party } }");
    expect(me).to.deep.equal({ subject: "Lê", party: "Việt" });
  });

  it("may be the first word of its tenant", async () => {
    const admin = api.as(await sign({ grants: ["admin"] }));
    const deploy = `mutation { deploy(files: { path: "a.way", text: "enum A { B }" }) { release { number } } }`;
    expect((await admin.get(deploy)).release.number).to.equal(1);
  });

  it("is refused unless all of it is right", async () => {
    const wrong = [
      { iss: "other" },
      { aud: "other" },
      { exp: seconds(-5) },
      { exp: undefined },
      { tenant: "A B" },
      { sub: undefined },
      { grants: "admin" },
      { party: 7 },
    ];
    const forged = await sign({}, (await generateKeyPair("ES256")).privateKey);
    for (const token of [
      ...(await Promise.all(wrong.map((it) => sign(it)))),
      forged,
      new UnsecuredJWT(claims({})).encode(),
      "a.b.c",
    ]) {
      expect((await api.as(token).refusal(ME)).code).to.equal("UNAUTHENTICATED");
    }
  });

  it("ends its streams when it expires", async () => {
    const stream = api
      .as(await sign({ grants: ["read"], exp: seconds(1) }))
      .subscribe("subscription { events { kind } }");
    expect(await until(() => stream.error)).to.deep.equal({
      code: "UNAUTHENTICATED",
      message: "the token has expired",
    });
  });

  it("is UNAVAILABLE, and not refused, while its issuer's keys are", async () => {
    const fresh = await startApi({ databaseUrl: api.databaseUrl, jwt });
    isIssuerUp = false;
    const { code } = await fresh
      .as(await sign())
      .refusal(ME)
      .finally(() => fresh.stop());
    isIssuerUp = true;
    expect(code).to.equal("UNAVAILABLE");
  });
});
