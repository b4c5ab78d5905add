import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { expect } from "chai";
import { WebSocket } from "ws";
import { until } from "../support/until.js";
import { useApi } from "./support/api.js";

const PACK = `
case DOC key id { id: Text, text: Text = "" }
message Write for DOC { id: Text, text: Text }
role DESK { owner "lead" reads * }
skill Read(text: Text) { executor human }
workflow READ() for DOC owner DESK on failure hold {
  outcome DONE
  task read = Read(text: case.text) { after 1d { } }
  complete DONE
}
process P for DOC on failure hold { begin on Write as m { set case.text = m.text  start READ() } }`;

const DOCS = 16;
const TEXT_BYTES = 100_000;
const ANSWER_BYTES = 1_300_000;
const NUMBERS = Array.from({ length: DOCS }, (_, number) => number);
const numberIn = (node) => Number(/"(\d+) /.exec(JSON.stringify(node))[1]);

describe("answers with large values", () => {
  const api = useApi({ limits: { answerBytes: ANSWER_BYTES, unsentBytes: 12_000_000 } });
  let admin, typed, start;
  before(async () => {
    ({ admin } = await api.tenant(PACK));
    typed = api.as(admin.bearer, "/graphql/typed");
    start = await admin.get("{ cursor }");
    for (const number of NUMBERS) {
      // Half of them compress well, which hides their size from a quick look.
      const padding = number % 2 ? randomBytes(TEXT_BYTES / 2).toString("hex") : "";
      const text = `${number} ${padding}`.padEnd(TEXT_BYTES, "x");
      await admin.publish("Write", { id: `d${number}`, text });
    }
  });

  async function pagesOf(client, list, fields, more = "") {
    const query = `query ($after: String) { ${list}(first: 100, after: $after ${more}) {
      pageInfo { hasNextPage endCursor } nodes { ${fields} }
    } }`;
    const pages = [];
    for (let page; page?.pageInfo.hasNextPage ?? true; pages.push(page.nodes)) {
      page = await client.get(query, { after: page?.pageInfo.endCursor });
    }
    return pages;
  }

  /** The bytes that the database sends while `work` runs. */
  async function bytesRead(work) {
    const { pool } = api.database;
    const query = pool.query.bind(pool);
    let bytes = 0;
    pool.query = async (...args) => {
      const result = await query(...args);
      bytes += JSON.stringify(result.rows).length;
      return result;
    };
    await work().finally(() => (pool.query = query));
    return bytes;
  }

  const LISTS = [
    ["cases", "facts", "key"],
    ["tasks", "input", "id"],
    ["dispatches", "payload", "id"],
    ["docs", "text", "id"],
  ];
  for (const [list, large, small] of LISTS) {
    const client = () => (list === "docs" ? typed : admin);

    it(`give ${list} in shorter pages, each row once`, async () => {
      const pages = await pagesOf(client(), list, large);
      expect(pages.flat().map(numberIn)).to.deep.equal(NUMBERS.toReversed());
      expect(Math.max(...pages.map((page) => page.length))).to.equal(4);
    });

    it(`read no ${large} for a page of ${list} that does not ask for it`, async () => {
      let pages;
      const bytes = await bytesRead(async () => (pages = await pagesOf(client(), list, small)));
      expect(pages.map((page) => page.length)).to.deep.equal([DOCS]);
      expect(bytes).to.be.below(TEXT_BYTES);
    });
  }

  it("give events in shorter pages, and their cases' keys without the facts", async () => {
    const filter = "filter: { kinds: FACTS_CHANGED }";
    const pages = await pagesOf(admin, "events", "data case { key }", filter);
    expect(pages.flat().map(numberIn)).to.deep.equal(NUMBERS);
    expect(pages.length).to.equal(DOCS / 4);
  });

  it("give each of many cases at least the start of its history", async () => {
    const { nodes } = await admin.get(`{ cases { nodes { events {
      nodes { data } pageInfo { hasNextPage }
    } } } }`);
    expect(JSON.stringify(nodes).length).to.be.below(ANSWER_BYTES);
    expect(nodes.filter(({ events }) => events.nodes.length > 0)).to.have.length(DOCS);
    expect(nodes.at(-1).events.pageInfo.hasNextPage).to.equal(true);
  });

  const TOO_LARGE = {
    aliases: `{ case(type: "DOC", key: "d0") { ${NUMBERS.map((n) => `a${n}: facts`).join(" ")} } }`,
    "look-ups": "{ processInstances { nodes { case { facts } } } }",
    "nested lists": `{ cases { nodes { processInstances { workflowInstances { nodes {
      tasks { nodes { input } } } } } } } }`,
  };
  for (const [what, query] of Object.entries(TOO_LARGE)) {
    it(`are refused by name when ${what} make them too large`, async () => {
      const { code, message } = await admin.refusal(query);
      expect(code).to.equal("LIMIT_EXCEEDED");
      expect(message).to.include("WAYBILL_LIMIT_ANSWER_BYTES");
    });
  }

  it("take turns, and are all answered", async () => {
    const ask = () => admin.get("{ cases { nodes { facts } } }");
    const answers = await Promise.all(Array.from({ length: 12 }, ask));
    expect(answers.map(({ nodes }) => nodes.length)).to.deep.equal(Array(12).fill(4));
  });

  it("are claimed a few at a time, and no lease is lost", async () => {
    const { admin: worker } = await api.tenant(PACK.replace("executor human", "executor external"));
    for (const number of NUMBERS) {
      await worker.publish("Write", { id: `d${number}`, text: `${number} `.padEnd(TEXT_BYTES) });
    }
    const claim = 'mutation { claimTasks(skills: ["Read"], limit: 100) { input facts } }';
    const claimed = [];
    for (let some; (some = await worker.get(claim)).length > 0;) claimed.push(...some);
    expect(claimed.map(numberIn)).to.deep.equal(NUMBERS);
  });

  it("reach a subscriber to a large case", async () => {
    const streams = [
      admin.subscribe('subscription { caseChanged(type: "DOC", key: "d3") { facts } }'),
      typed.subscribe('subscription { docChanged(id: "d3") { text } }'),
    ];
    await until(() => streams.every(({ items }) => items.length === 1));
    expect(streams.map(({ items }) => numberIn(items[0]))).to.deep.equal([3, 3]);
    for (const stream of streams) stream.stop();
  });

  async function stall(count, query) {
    const accepted = once(api.server.server, "upgrade");
    const socket = new WebSocket(
      `${api.url.replace("http", "ws")}/graphql`,
      "graphql-transport-ws",
    );
    const [[, serverSide]] = await Promise.all([accepted, once(socket, "open")]);
    const payload = { authorization: `Bearer ${admin.bearer}` };
    socket.send(JSON.stringify({ type: "connection_init", payload }));
    await once(socket, "message");
    const received = Array.from({ length: count }, () => []);
    socket.on("error", () => {});
    socket.on("message", (text) => {
      const { id, payload } = JSON.parse(text);
      received[id].push(numberIn(payload));
    });
    socket.pause();
    for (let id = 0; id < count; id++) {
      socket.send(JSON.stringify({ type: "subscribe", id: `${id}`, payload: { query } }));
    }
    await until(() => serverSide.writableLength > 0 || serverSide.destroyed);
    return { socket, serverSide, received };
  }
  const eventsWith = (fields) =>
    `subscription { events(after: "${start}", filter: { kinds: FACTS_CHANGED }) { ${fields} } }`;

  for (const fields of ["data", "case { facts }"]) {
    it(`wait for a socket whose many subscriptions to \`${fields}\` are not read`, async () => {
      const { socket, serverSide, received } = await stall(8, eventsWith(fields));
      const reading = admin.subscribe(eventsWith(fields));
      await until(() => reading.items.length === DOCS);
      expect(serverSide.writableLength).to.be.below(1_300_000);
      socket.resume();
      await until(() => received.flat().length === 8 * DOCS);
      expect(received).to.deep.equal(Array(8).fill(NUMBERS));
      reading.stop();
      socket.close();
    });
  }

  it("close the caller's socket that has been behind for longest, when too many are", async () => {
    const stalled = [];
    // The system's buffers take the first few megabytes, so the number of sockets is not exact.
    while (!stalled[0]?.serverSide.destroyed) {
      expect(stalled.length).to.be.below(12);
      stalled.push(await stall(8, eventsWith("a: data b: data c: data d: data")));
    }
    expect(stalled.length).to.be.above(1);
    for (const { socket } of stalled) socket.terminate();
  });
});
