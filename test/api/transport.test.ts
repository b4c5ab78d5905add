import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { expect } from "chai";
import { getIntrospectionQuery } from "graphql";
import { auditServer } from "graphql-http";
import { until } from "../support/until.js";
import { startApi, useApi } from "./support/api.js";

describe("the HTTP side", () => {
  const api = useApi({ corsOrigins: ["https://portal.example"] });
  let home, admin;
  before(async () => {
    home = await api.tenant();
    admin = home.admin;
  });

  it("passes every MUST and SHOULD audit of GraphQL over HTTP", async () => {
    const { authorization } = admin.headers;
    const fetchFn = (url, init) =>
      fetch(url, { ...init, headers: { ...init?.headers, authorization } });
    const audits = (await auditServer({ url: `${api.url}/graphql`, fetchFn })).filter(
      ({ name }) => !name.startsWith("MAY"),
    );
    expect(audits.length).to.be.above(30);
    expect(
      audits
        .filter(({ status }) => status !== "ok")
        .map(({ name, reason }) => `${name}: ${reason}`),
    ).to.deep.equal([]);
  });

  it("shows its schema only to a caller", async () => {
    expect((await admin.get(getIntrospectionQuery())).queryType.name).to.equal("Query");
    const refused = await api.as(undefined).ask(getIntrospectionQuery());
    expect([refused.status, refused.data, refused.errors[0].extensions.code]).to.deep.equal([
      401,
      undefined,
      "UNAUTHENTICATED",
    ]);
  });

  it("lets browsers call from the origins that it was given, refusals included", async () => {
    const allowed = async (origin, method) => {
      const headers = {
        origin,
        "access-control-request-method": "POST",
        "access-control-request-headers": "authorization",
      };
      return (await fetch(`${api.url}/graphql`, { method, headers })).headers.get(
        "access-control-allow-origin",
      );
    };
    expect(await allowed("https://portal.example", "OPTIONS")).to.equal("https://portal.example");
    expect(await allowed("https://portal.example", "GET")).to.equal("https://portal.example");
    expect(await allowed("https://other.example", "OPTIONS")).to.equal(null);
  });

  it("ignores an offer to upgrade to anything but a WebSocket", async () => {
    const agent = new Agent({ keepAlive: true, maxSockets: 1 });
    const headers = {
      ...admin.headers,
      "content-type": "application/json",
      connection: "Upgrade, HTTP2-Settings",
      upgrade: "h2c",
      "http2-settings": "AAMAAABkAAQCAAAAAAIAAAAA",
    };
    const body = JSON.stringify({ query: "{ __typename }", variables: { a: "x".repeat(200_000) } });
    const ways = [
      ["GET", "?query={__typename}", (sent) => sent.end()],
      ["POST", "", (sent) => sent.end(body)],
      ["POST", "", (sent) => sent.write(body.slice(0, 9), () => sent.end(body.slice(9)))],
    ] as const;
    for (const [method, search, send] of [...ways, ...ways]) {
      const sent = request(`${api.url}/graphql${search}`, { method, headers, agent });
      send(sent);
      const [response] = await once(sent, "response");
      expect(JSON.parse(await text(response))).to.deep.equal({ data: { __typename: "Query" } });
    }
    agent.destroy();
  });

  it("says how to subscribe", async () => {
    expect((await admin.refusal("subscription { events { kind } }")).message).to.include(
      "WebSocket",
    );
  });

  it("masks an unexpected error on both transports, and logs it under a reference", async () => {
    const { pool } = api.database;
    const original = pool.query.bind(pool);
    pool.query = (text, values) =>
      original.call(pool, text.replace?.("waybill.alerts", "waybill.mislaid") ?? text, values);
    try {
      const query = "{ alerts { totalCount } }";
      const overSocket = admin.subscribe(query);
      for (const error of [await admin.refusal(query), await until(() => overSocket.error)]) {
        expect(error)
          .to.have.keys("code", "message", "reference")
          .and.include({ code: "INTERNAL_SERVER_ERROR" });
        expect(error.message).not.to.include("mislaid");
        expect(
          api.logged.find(({ reference }) => reference === error.reference).err.message,
        ).to.include("mislaid");
      }
    } finally {
      pool.query = original;
    }
  });

  it("serves a GraphiQL page that may load nothing from elsewhere", async () => {
    const response = await fetch(`${api.url}/graphiql`);
    const page = await response.text();
    expect(page.slice(-600)).to.include("connectionParams: ");
    const markup = page.replace(/(<(script|style)>).*?(<\/\2>)/gs, "$1$3");
    expect(response.headers.get("content-security-policy"))
      .to.include("default-src 'none'")
      .and.not.include("http");
    expect(markup)
      .to.include("<script></script>")
      .and.not.match(/(src|href)="(?!data:)/);
  });

  it("answers a claim that is waiting, and closes its sockets, when it stops", async () => {
    const node = await startApi({ databaseUrl: api.databaseUrl });
    const client = node.as(admin.bearer);
    const stream = client.subscribe("subscription { events { kind } }");
    const claim = node.engine.claim.bind(node.engine);
    const isWaiting = new Promise(
      (resolve) => (node.engine.claim = (...call) => (resolve(true), claim(...call))),
    );
    const waiting = client.get(
      `mutation { claimTasks(skills: "Weigh", waitSeconds: 200) { taskId } }`,
    );
    await Promise.all([stream.ready, isWaiting]);
    await node.server.close();
    expect(await waiting).to.deep.equal([]);
    expect(await until(() => stream.error)).to.deep.equal({ closed: 1001 });
    await node.stop();
  });
});
