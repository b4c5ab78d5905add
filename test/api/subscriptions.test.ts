import { once } from "node:events";
import { expect } from "chai";
import { WebSocket } from "ws";
import { ownCluster } from "../support/postgres.js";
import { until } from "../support/until.js";
import { startApi, useApi } from "./support/api.js";
import { PACK, SECRET } from "./support/pack.js";

const EVENTS = `subscription ($filter: EventFilter, $after: String) {
  events(filter: $filter, after: $after) { cursor kind caseKey taskId actor data }
}`;
const CHANGES = `subscription ($no: String!) { caseChanged(type: "BOOKING", key: [$no]) { facts } }`;
const FACTS = { kinds: ["FACTS_CHANGED"] };
const notes = (stream) => stream.items.map(({ data }) => data.facts.note);

describe("subscriptions", () => {
  const api = useApi();
  const second = useApi({}, api);
  let home, admin;
  beforeEach(async () => {
    home = await api.tenant();
    admin = home.admin;
  });
  const note = (text) => admin.publish("Noted", { holder: "h", note: text });

  it("resume on another node from a cursor, with no gap or repeat", async () => {
    await note("before");
    const here = admin.subscribe(EVENTS, { filter: FACTS, after: await admin.get("{ cursor }") });
    await note("one");
    await until(() => here.items.length === 1);
    here.stop();
    await note("two");
    const there = second
      .as(admin.bearer)
      .subscribe(EVENTS, { filter: { ...FACTS, caseKey: ["h"] }, after: here.items[0].cursor });
    await note("three");
    await until(() => there.items.length === 2);
    expect([notes(here), notes(there)]).to.deep.equal([["one"], ["two", "three"]]);
  });

  it("give each caller exactly the events that a query would", async () => {
    const after = await admin.get("{ cursor }");
    const rights = [
      { roles: ["SHIPPER"], party: "acme" },
      { roles: ["DESK"] },
      { roles: ["AGENT", "SHIPPER"], party: "rival" },
    ];
    const members = await Promise.all(rights.map((it) => home.caller(it)));
    const streams = members.map((member) => member.subscribe(EVENTS, { after }));
    for (const [no, customer] of [
      ["A1", "acme"],
      ["R1", "rival"],
    ]) {
      await home.book(no, { customer, tags: ["x"] });
      await admin.publish("MarginSet", { no, margin: `${SECRET}2` });
      await admin.publish("Withdrawn", { no });
    }
    for (const [index, member] of members.entries()) {
      const { nodes } = await member.get(
        `{ events(first: 500) { nodes { cursor kind caseKey taskId actor data } } }`,
      );
      expect(nodes.length).to.be.above(10);
      await until(() => streams[index].items.length >= nodes.length);
      expect(streams[index].items).to.deep.equal(nodes);
      expect(JSON.stringify(nodes)).not.to.include(SECRET);
    }
    expect(streams[2].items.map(({ caseKey }) => caseKey[0])).not.to.include("A1");
  });

  it("give a case now and after each change that the caller sees, once it is theirs", async () => {
    await admin.publish("Opened", { no: "B1", customer: "rival" });
    const shipper = await home.caller({ roles: ["SHIPPER"], party: "acme" });
    const [mine, all] = [
      shipper.subscribe(CHANGES, { no: "b1" }),
      admin.subscribe(CHANGES, { no: "b1" }),
    ];
    await Promise.all([mine.ready, until(() => all.items.length === 1)]);
    await admin.publish("Transferred", { no: "B1", customer: "acme" });
    await until(() => mine.items.length === 1);
    await admin.publish("MarginSet", { no: "B1", margin: SECRET });
    await until(() => all.items.at(-1).facts.margin === SECRET);
    await admin.publish("CutOffMoved", { no: "B1", cutOff: "2030-01-01T00:00:00Z" });
    await until(() => mine.items.at(-1).facts.cutOff);
    expect(mine.items.map(({ facts }) => facts)).to.deep.equal([
      { no: "B1", tags: [], cutOff: null },
      { no: "B1", tags: [], cutOff: "2030-01-01T00:00:00Z" },
    ]);
  });

  it("give a case again when it comes back to its party", async () => {
    await admin.publish("Opened", { no: "B1", customer: "acme" });
    const shipper = await home.caller({ roles: ["SHIPPER"], party: "acme" });
    const [mine, all] = [shipper, admin].map((it) => it.subscribe(CHANGES, { no: "B1" }));
    await until(() => mine.items.length === 1 && all.items.length === 1);
    await admin.publish("Transferred", { no: "B1", customer: "rival" });
    await admin.publish("CutOffMoved", { no: "B1", cutOff: "2030-01-01T00:00:00Z" });
    await until(() => all.items.at(-1).facts.cutOff);
    await admin.publish("Transferred", { no: "B1", customer: "acme" });
    await until(() => mine.items.at(-1).facts.cutOff);
  });

  it("follow a deploy that takes a fact from the role", async () => {
    await admin.publish("Opened", { no: "B1", customer: "acme" });
    const shipper = await home.caller({ roles: ["SHIPPER"], party: "acme" });
    const stream = second
      .as(shipper.bearer)
      .subscribe(EVENTS, { after: await admin.get("{ cursor }") });
    await stream.ready;
    await home.deploy(PACK.replace("reads cutOff, tags", "reads tags"));
    await admin.publish("CutOffMoved", { no: "B1", cutOff: "2030-01-01T00:00:00Z" });
    await admin.publish("Withdrawn", { no: "B1" });
    await until(() => stream.items.length > 0);
    expect(stream.items.map(({ kind }) => kind)).to.deep.equal(["PROCESS_CANCELLED"]);
  });

  it("follow a deploy that gives a partner the cases of others", async () => {
    const shipper = await home.caller({ roles: ["SHIPPER"], party: "acme" });
    const stream = second
      .as(shipper.bearer)
      .subscribe(EVENTS, { filter: FACTS, after: await admin.get("{ cursor }") });
    const noteFor = (holder, text) => admin.publish("Noted", { holder, note: text });
    await noteFor("rival", "hidden");
    await noteFor("acme", "own");
    await until(() => stream.items.length > 0);
    await home.deploy(PACK.replace("scope ACCOUNT.holder", "scope ACCOUNT.note"));
    await noteFor("rival", "acme");
    await until(() => stream.items.length > 1);
    await noteFor("acme", "lost");
    await noteFor("third", "acme");
    await until(() => stream.items.length > 2);
    expect(stream.items.map(({ caseKey }) => caseKey[0])).to.deep.equal(["ACME", "RIVAL", "THIRD"]);
  });

  it("end on every node when their key is revoked, before anything more is sent", async () => {
    const reader = await home.caller({ grants: ["read"] });
    const busy = reader.subscribe(EVENTS, { after: await admin.get("{ cursor }") });
    const idle = second.as(reader.bearer).subscribe(CHANGES, { no: "B1" });
    await Promise.all([busy.ready, idle.ready]);
    expect(await admin.get(`mutation { revokeKey(id: "${reader.keyId}") }`)).to.equal(true);
    await note("too late");
    await until(() => busy.error && idle.error);
    expect([busy.error.code, idle.error.code, busy.items]).to.deep.equal([
      "UNAUTHENTICATED",
      "UNAUTHENTICATED",
      [],
    ]);
    expect((await second.as(reader.bearer).ask("{ cursor }")).status).to.equal(401);
  });

  it("refuse bad input with its code, and leave the socket's other streams alone", async () => {
    const good = admin.subscribe(EVENTS, { filter: FACTS });
    const bad = [
      admin.subscribe(EVENTS, { after: "nonsense" }),
      admin.subscribe(EVENTS, { filter: { kinds: ["NONSENSE"] } }),
      admin.subscribe("subscription { nonsense }"),
      admin.subscribe("subscription {"),
      admin.subscribe(CHANGES, { no: "\0" }),
    ];
    await until(() => bad.every(({ error }) => error));
    expect(bad.map(({ error }) => error.code)).to.deep.equal(Array(5).fill("BAD_USER_INPUT"));
    await note("still here");
    await until(() => good.items.length === 1);
  });

  it("hold little for a client that stops reading, and lose it nothing", async () => {
    const after = await admin.get("{ cursor }");
    const accepted = once(api.server.server, "upgrade");
    const socket = new WebSocket(
      `${api.url.replace("http", "ws")}/graphql`,
      "graphql-transport-ws",
    );
    const [[, serverSide]] = await Promise.all([accepted, once(socket, "open")]);
    socket.send(
      JSON.stringify({
        type: "connection_init",
        payload: { authorization: `Bearer ${admin.bearer}` },
      }),
    );
    await once(socket, "message");
    const received = [];
    socket.on("message", (text) =>
      received.push(parseInt(JSON.parse(text).payload.data.events.data.facts.note)),
    );
    socket.pause();
    socket.send(
      JSON.stringify({
        type: "subscribe",
        id: "1",
        payload: { query: EVENTS, variables: { filter: FACTS, after } },
      }),
    );

    const reading = admin.subscribe(
      `subscription { events(filter: { kinds: FACTS_CHANGED }, after: "${after}") { kind } }`,
    );
    const numbers = Array.from({ length: 40 }, (_, number) => number);
    for (const number of numbers) await note(String(number).padEnd(500_000, "."));
    await until(() => reading.items.length === numbers.length);
    expect(serverSide.writableLength).to.be.within(1, 600_000);
    socket.resume();
    await until(() => received.length === numbers.length);
    expect(received).to.deep.equal(numbers);
    socket.close();
  });
});

describe("while PostgreSQL is away", () => {
  it("requests are UNAVAILABLE, and streams go on afterwards", async () => {
    const cluster = await ownCluster();
    const api = await startApi({ databaseUrl: cluster.url });
    try {
      const { admin } = await api.tenant();
      const stream = admin.subscribe(EVENTS, {
        filter: FACTS,
        after: await admin.get("{ cursor }"),
      });
      const changes = admin.subscribe(
        `subscription { caseChanged(type: "ACCOUNT", key: "h") { facts } }`,
      );
      await admin.publish("Noted", { holder: "h", note: "before" });
      await changes.ready;
      const probe = async (path) => (await fetch(api.url + path)).status;

      await cluster.stop();
      expect([await probe("/healthz"), await probe("/readyz")]).to.deep.equal([200, 503]);
      expect((await admin.refusal("{ cursor }")).code).to.equal("UNAVAILABLE");
      await cluster.start();

      await until(async () => (await probe("/readyz")) === 200);
      await admin.publish("Noted", { holder: "h", note: "after" });
      await until(() => stream.items.length === 2 && changes.items.at(-1)?.facts.note === "after");
      expect(notes(stream)).to.deep.equal(["before", "after"]);
    } finally {
      await api.stop();
      await cluster.remove();
    }
  });
});
