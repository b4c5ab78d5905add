import { once } from "node:events";
import { expect } from "chai";
import { WebSocket } from "ws";
import { DEFAULT_LIMITS as LIMITS, limitName } from "../../src/values/limits.js";
import { graphql, startServer } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase } from "../support/postgres.js";
import { until } from "../support/until.js";

const HEAP_MEGABYTES = 256;

const doubled = (times) => `${"twice(".repeat(times)}text${")".repeat(times)}`;
const PACK = `
case JOB key id { id: Text, log: [Text] = [] }
message Note for JOB { id: Text, text: Text = "" }
message Spread for JOB { id: Text, items: Int }
message Grow for JOB { id: Text, text: Text }
message Spin for JOB { id: Text }
message Bounce for JOB { id: Text, back: Text }
role OPS { owner "ops-lead" }
skill A() { executor external }
function twice(text: Text) -> Text = "\${text}\${text}"
function vast(text: Text) -> Text = ${doubled(40)}
function slow(n: Int) -> Int = sum(range(1, n), a => sum(range(1, n), b => a % b))

workflow WIDE(items: Int) for JOB owner OPS on failure hold {
  outcome DONE
  each all = item in range(1, items) join all { sleep nap = 1d  after 2d { } }
  complete DONE
}
workflow INSTANT() for JOB owner OPS on failure hold { outcome DONE  complete DONE }
process P for JOB on failure hold {
  begin on Spread as spread { start WIDE(items: spread.items) }
  begin on Grow as grow { for n in range(1, 100) { set case.log += grow.text } }
  begin on Spin { start INSTANT() }
  begin on Note { }
  rule again on INSTANT.DONE { start INSTANT() }
  rule back on Bounce as bounce { publish Bounce(id: bounce.back, back: case.id) }
}`;

const PUBLISH = "mutation ($input: PublishInput!) { publish(input: $input) { duplicate } }";
const DEPLOY = `mutation ($text: String!) {
  deploy(files: [{ path: "a.way", text: $text }]) { diagnostics { message hint } }
}`;
const nested = (depth, open, inner, close) => open.repeat(depth) + inner + close.repeat(depth);
const many = (count, item) => Array.from({ length: count }, (_, index) => item(index)).join(" ");
const past = (limit) => "x".repeat(LIMITS[limit] + 1);

describe(`a server with the default limits and a heap of ${HEAP_MEGABYTES} MB`, function () {
  this.timeout(30_000);
  let server;
  before(async () => {
    const env = {
      DATABASE_URL: await freshDatabase(),
      NODE_OPTIONS: `--max-old-space-size=${HEAP_MEGABYTES}`,
    };
    server = await startServer(["dev", folderWith({ "a.way": PACK })], { env });
  });
  after(() => server?.stop("SIGKILL"));

  async function post(path, body, type = "application/json") {
    const headers = { authorization: `Bearer ${server.key}`, "content-type": type };
    return (await fetch(server.url + path, { method: "POST", headers, body })).text();
  }
  const ask = (query, variables?) => post("/graphql", JSON.stringify({ query, variables }));
  const publish = (message, payload) => ask(PUBLISH, { input: { message, payload } });
  const deploy = (text) => ask(DEPLOY, { text });
  const claim = (argument) => ask(`mutation { claimTasks(skills: "A", ${argument}) { taskId } }`);
  const evaluate = (call) => ask(`{ evaluate(${call}) { result } }`);

  /** The text of the alert that the case raises once it has been sent this message. */
  async function alertAfter(message, payload) {
    const all = async () => (await graphql(server, "{ alerts { nodes { text } } }")).alerts.nodes;
    const before = (await all()).length;
    await graphql(server, PUBLISH, { input: { message, payload } });
    return (await until(async () => (await all()).at(-before - 1))).text;
  }

  async function openSocket() {
    const socket = new WebSocket(
      `${server.url.replace("http", "ws")}/graphql`,
      "graphql-transport-ws",
    );
    await once(socket, "open");
    const payload = { authorization: `Bearer ${server.key}` };
    socket.send(JSON.stringify({ type: "connection_init", payload }));
    await once(socket, "message");
    return socket;
  }

  const EXCESSES = {
    requestBytes: () => ask("{ cursor }", { padding: past("requestBytes") }),
    valueBytes: () => publish("Note", { id: "A", text: past("valueBytes") }),
    valueDepth: () => ask(`{ cases(facts: ${nested(20_000, "[", "", "]")}) { totalCount } }`),
    keyBytes: () => publish("Note", { id: past("keyBytes") }),
    evidenceBytes: () => post("/evidence", past("evidenceBytes"), "image/jpeg"),
    webhookBytes: () => post("/channels/default/CHAT", past("webhookBytes")),
    sourceBytes: () => deploy(past("sourceBytes")),
    sourceDepth: () => deploy(`function f() -> Int = ${nested(500_000, "(", "1", ")")}`),
    parallelBranches: () =>
      deploy(`${PACK} workflow W() for JOB owner OPS on failure hold { outcome DONE
        parallel p join all { ${many(10_000, (n) => `branch b${n} { }`)} } complete DONE }`),
    publishMany: () =>
      ask("mutation ($inputs: [PublishInput!]!) { publishMany(inputs: $inputs) { error } }", {
        inputs: Array.from({ length: 100_000 }, () => ({ message: "Note", payload: {} })),
      }),
    page: () => ask("{ cases(first: 2000000000) { totalCount } }"),
    queryTokens: () => ask(`{ cases(facts: [${"1 ".repeat(4_000_000)}]) { totalCount } }`),
    queryFields: () => ask(`{ ${"cursor ".repeat(100_000)} }`),
    queryDepth: () => ask(`{ ${nested(20_000, "a { ", "b", " }")} }`),
    queryCost: () =>
      ask(`{ ${nested(4, "tasks(first: 500) { nodes { workflowInstance { ", "id", " } } }")} }`),
    claimWaitSeconds: () => claim("waitSeconds: 2000000000"),
    leaseSeconds: () => claim("leaseSeconds: 2000000000"),
    evaluationSteps: () => evaluate('decision: "slow", input: { n: 100000 }'),
    evaluationBytes: () => evaluate('decision: "vast", input: { text: "x" }'),
    factsBytes: () => alertAfter("Grow", { id: "GROW", text: "x".repeat(1_000_000) }),
    eachItems: () => alertAfter("Spread", { id: "WIDE", items: LIMITS.eachItems + 1 }),
    ruleFirings: () => alertAfter("Spin", { id: "SPIN" }),
    async publishHops() {
      for (const id of ["PING", "PONG"]) await publish("Note", { id });
      return alertAfter("Bounce", { id: "PING", back: "PONG" });
    },
  };
  for (const [limit, exceed] of Object.entries(EXCESSES)) {
    it(`names ${limitName(limit)} when it is passed`, async () => {
      expect((await exceed()).slice(0, 1000)).to.include(limitName(limit));
    });
  }

  it("names the limit to a WebSocket whose message is too large, and logs no stack", async () => {
    const socket = await openSocket();
    socket.send(past("requestBytes"));
    const [code, reason] = await once(socket, "close");
    expect(code).to.equal(1009);
    expect(String(reason)).to.include(limitName("requestBytes"));
    await graphql(server, "{ cursor }");
    expect(server.stderr()).not.to.include("Internal error");
  });

  it("refuses more operations to a WebSocket that reads no answers", async () => {
    const note = { id: "FULL", text: "x".repeat(1_000_000) };
    await publish("Note", note);
    const query = `{ dispatches(first: 1) { nodes { ${many(8, (n) => `a${n}: payload`)} } } }`;
    const socket = await openSocket();
    const answers = [];
    socket.on("message", (text) => answers.push(String(text.subarray(0, 300))));
    socket.pause();
    for (let id = 0; id < 8; id++) {
      socket.send(JSON.stringify({ type: "subscribe", id: `${id}`, payload: { query } }));
      // The same question over HTTP takes as long, so the socket's answer has been made by then.
      await ask(query);
    }
    socket.resume();
    await until(() => answers.some((text) => text.includes(limitName("unreadBytes"))));
    socket.terminate();
  });

  it("still takes a message after all that", async () => {
    const input = { message: "Note", payload: { id: "LAST" } };
    expect((await graphql(server, PUBLISH, { input })).publish.duplicate).to.equal(false);
  });
});
