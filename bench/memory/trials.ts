import { ok, strictEqual } from "node:assert";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { MEGABYTE, type Site } from "./site.js";

interface Trial {
  /** Runs first, on a server with no bounds. */
  readonly store?: (site: Site) => Promise<unknown>;
  /** Throws if anything is wrong, and says what happened. */
  readonly run: (site: Site) => Promise<string>;
  /** Runs next, when the server has been killed and started again. */
  readonly afterRestart?: (site: Site) => Promise<string>;
}

const range = (count: number) => Array.from({ length: count }, (_, index) => index);
const open = (site: Site, id: string, way: string, more = {}) =>
  site.admin.publish("Open", { id, way, text: MEGABYTE, ...more });
const held = (site: Site, id: string, limit: string) =>
  site.until(() => site.count(id, "alerts", `strpos(text, '${limit}') > 0`));
const succeeded = (site: Site, id: string, step: string) =>
  site.count(id, "tasks", `step = '${step}' and state = 'SUCCEEDED'`);
const made = (site: Site, id: string, count: number) =>
  site.until(async () => (await succeeded(site, id, "made")) === count);

async function cancelAndCheckUndos(site: Site, id: string, way: string) {
  await site.cancel(id);
  const undone = await succeeded(site, id, "made.undo");
  strictEqual(undone, way === "undos" ? await succeeded(site, id, "made") : 0);
  return undone > 0 ? `cancelled, ${undone} undone` : "cancelled";
}

function grows(way: string, cases = 1): Trial {
  const grow = async (site: Site, id: string) => {
    await open(site, id, way);
    await held(site, id, "CASE_BYTES");
    return `held, ${await cancelAndCheckUndos(site, id, way)}`;
  };
  return {
    run: async (site) => (await Promise.all(range(cases).map((n) => grow(site, `j${n}`))))[0],
  };
}

function stored(way: string, cases = 1): Trial {
  const ids = range(cases).map((n) => `j${n}`);
  return {
    async store(site) {
      for (const id of ids) {
        await open(site, id, way);
        if (way === "results" || way === "undos") await made(site, id, 250);
        else await site.until(async () => (await site.count(id, "tasks")) === 250);
      }
    },
    run: async (site) =>
      (await Promise.all(ids.map((id) => cancelAndCheckUndos(site, id, way))))[0],
  };
}

const WIDEST = 100_000;

async function openWidest(site: Site, way: string) {
  await open(site, "j", way, { width: WIDEST, text: "" });
  await site.until(async () => (await site.count("j", "tasks")) === WIDEST);
  strictEqual(await site.count("j", "alerts"), 0);
}

async function storeLargeFacts(site: Site) {
  for (const n of range(500)) await open(site, `j${n}`, "");
}

async function readPages(site: Site, list: string, fields: string, expected: number) {
  const query = `query ($after: String) { ${list}(first: 500, after: $after) {
    pageInfo { hasNextPage endCursor } nodes { ${fields} }
  } }`;
  let [page, pages, items] = [undefined, 0, 0];
  for (; page?.pageInfo.hasNextPage ?? true; pages++) {
    page = (await site.admin.get(query, { after: page?.pageInfo.endCursor }))[list];
    items += page.nodes.length;
  }
  strictEqual(items, expected);
  return `${fields} in ${pages}`;
}

/** A socket with 100 subscriptions to all events, which reads none of them. */
async function stall(url: string, key: string, cursor: string) {
  const socket = new WebSocket(`${url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
  await once(socket, "open");
  socket.on("error", () => {});
  const send = (message) => socket.send(JSON.stringify(message));
  send({ type: "connection_init", payload: { authorization: `Bearer ${key}` } });
  await once(socket, "message");
  socket.pause();
  const query = `subscription { events(after: "${cursor}") { data case { facts } } }`;
  for (const id of range(100)) send({ type: "subscribe", id: `${id}`, payload: { query } });
  return socket;
}

async function keyWith(site: Site, subject: string, rights: string) {
  const mutation = `mutation { createKey(subject: "${subject}", ${rights}) { key } }`;
  return (await site.admin.get(mutation)).createKey.key;
}

const CALLS = `
message Call for JOB { id: Text }
flow Hold(text: Text) for JOB { wait never = Never  return }
workflow CALLS() for JOB owner DESK on failure hold {
  outcome DONE
  each parts = n in range(1, 500) join all {
    call held = Hold(text: "\${n}\${case.text}")
    after 1d { fail "late" }
  }
  complete DONE
}
process CALLER for JOB on failure hold { begin on Call { start CALLS() } }`;

const INDEXED = `
case BOX key id { id: Text, customer: Text = "", voyage: Text = "", text: Text = "", moves: Int = 0
  index voyage = case.voyage
}
message Packed for BOX { id: Text, customer: Text, voyage: Text, text: Text = "" }
message Touched for BOX { id: Text }
message Seen for BOX by voyage { voyage: Text, text: Text }
message Moved for every BOX by voyage { voyage: Text, text: Text }
role AGENT { scope BOX.customer, publishes Touched, Seen }
process TRACK for BOX on failure hold {
  begin on Packed as packed {
    set case.customer = packed.customer
    set case.voyage = packed.voyage
    set case.text = packed.text
  }
  rule seen on Seen { set case.moves += 1 }
  rule moved on Moved { set case.moves += 1 }
}`;

const pack = (site: Site, id: string, voyage: string, text = "") =>
  site.admin.publish("Packed", { id, customer: "P", voyage, text });

function moved(site: Site, total: number) {
  const sum = "select sum((facts ->> 'moves')::int)::int from waybill.cases where type = 'BOX'";
  return site.until(async () => (await site.sql(sum))[0].sum === total);
}

const TABLES = range(10).map((n) => `Rates${n}`);
const TABLE_ROWS = 40_000;

async function lookUpEachTable(site: Site) {
  const lookUp = async (table: string) => {
    const found = await site.admin.get(
      `{ tableLookUp(table: "${table}", values: [7]) { values } }`,
    );
    strictEqual(found.tableLookUp.values.n, 7);
  };
  await Promise.all(TABLES.map(lookUp));
}

export const TRIALS: Record<string, Trial> = {
  results: grows("results"),
  undos: grows("undos"),
  lets: grows("lets"),
  reviews: grows("reviews"),
  deliveries: grows("deliveries"),
  relays: grows("relays"),
  outputs: {
    async run(site) {
      await open(site, "j", "outputs");
      await site.until(
        async () => (await site.count("j", "workflows", "state = 'COMPLETED'")) === 250,
      );
      return "250 outputs of 1 MB";
    },
  },
  frames: grows("frames"),
  widest: {
    run: (site) => openWidest(site, "tasks").then(() => "100,000 open tasks"),
    afterRestart: (site) => cancelAndCheckUndos(site, "j", "tasks"),
  },
  deadline: {
    async run(site) {
      await openWidest(site, "waits");
      await site.admin.publish("Expire", { id: "j" });
      await site.until(() => site.count("j", "workflows", "state = 'FAILED'"));
      strictEqual(await site.count("j", "tasks", "state = 'CANCELLED'"), WIDEST);
      return "100,000 waits ran out of time";
    },
  },
  inputs: {
    async run(site) {
      for (const n of range(30)) await open(site, `j${n}`, "inputs", { width: 20 });
      for (const n of range(30))
        await site.until(() => site.count(`j${n}`, "workflows", "state = 'COMPLETED'"));
      return "600 slow attempts with inputs of 1 MB";
    },
  },
  calls: {
    async run(site) {
      await site.deployWith(CALLS);
      await open(site, "j", "");
      await site.admin.publish("Call", { id: "j" });
      await held(site, "j", "CASE_BYTES");
      return "held";
    },
  },
  events: {
    async run(site) {
      await open(site, "j", "changes", { width: 500 });
      await site.until(() => site.count("j", "tasks", "step = 'never'"));
      const [{ count }] = await site.sql(
        "select count(*)::int from waybill.events where tenant = 'large'",
      );
      let [page, events] = [undefined, 0];
      const query = `query ($after: String) { events(first: 500, after: $after) {
        pageInfo { hasNextPage endCursor } nodes { data }
      } }`;
      while (page?.pageInfo.hasNextPage ?? true) {
        page = (await site.admin.get(query, { after: page?.pageInfo.endCursor })).events;
        events += page.nodes.length;
      }
      ok(events >= count, "Events are missing");
      return `500 changes of 1 MB, ${events} events read`;
    },
  },
  tables: {
    async store(site) {
      await site.deployWith(
        TABLES.map((it) => `table ${it} key n { n: Int, text: Text }`).join("\n"),
      );
      const lines = range(TABLE_ROWS).map((n) => `${n},${`${n}`.padEnd(1000, "x")}`);
      for (const table of TABLES) await site.loadTable(table, `n,text\n${lines.join("\n")}`);
    },
    async run(site) {
      await lookUpEachTable(site);
      await lookUpEachTable(site);
      return "10 tables of 40 MB read at once, twice";
    },
  },
  lists: {
    async store(site) {
      for (const n of range(10)) {
        for (const way of ["reviews", "deliveries"])
          await open(site, `${way}${n}`, way, { width: 20 });
        await open(site, `outputs${n}`, "outputs", { width: 20 });
        await site.until(async () => (await site.count(`outputs${n}`, "workflows")) === 20);
        for (const way of ["reviews", "deliveries"])
          await site.until(async () => (await site.count(`${way}${n}`, "tasks")) === 20);
      }
    },
    async run(site) {
      const { processInstances } = await site.admin.get(
        "{ processInstances(first: 500) { nodes { id workflowInstances { nodes { id } } } } }",
      );
      strictEqual(processInstances.nodes.length, 30);
      const outputs =
        "{ processInstances(first: 500) { nodes { workflowInstances { nodes { output } } } } }";
      const { length } = JSON.stringify(await site.admin.get(outputs));
      ok(length > 10e6 && length < 32 * 2 ** 20, `The outputs came in ${length} bytes`);
      const pages = await Promise.all([
        readPages(site, "reviews", "candidate", 200),
        readPages(site, "deliveries", "payload", 200),
        readPages(site, "tasks", "input", 400),
        readPages(site, "dispatches", "payload", 30),
      ]);
      return `pages: ${pages.join(", ")}`;
    },
  },
  restart: {
    async run(site) {
      await open(site, "j", "results");
      await held(site, "j", "CASE_BYTES");
      return "held";
    },
    afterRestart: (site) => cancelAndCheckUndos(site, "j", "results"),
  },
  several: grows("results", 4),
  facts: {
    async run(site) {
      await open(site, "j", "");
      for (const _ of range(20)) await site.admin.publish("Log", { id: "j", text: MEGABYTE });
      await site.fill(site.admin, "Log", { id: "j" }, "CASE_BYTES");
      await held(site, "j", "FACTS_BYTES");
      return `held, then refused, ${await cancelAndCheckUndos(site, "j", "")}`;
    },
  },
  attachments: {
    async run(site) {
      await open(site, "j", "attachments");
      const taken = await site.fill(site.admin, "Attach", { id: "j" }, "CASE_BYTES");
      return `refused after ${taken}, ${await cancelAndCheckUndos(site, "j", "")}`;
    },
  },
  kept: {
    async run(site) {
      await open(site, "j", "", { customer: "P", text: "" });
      const partner = site.connect(await keyWith(site, "p", 'roles: "SHIPPER", party: "P"'));
      const taken = await site.fill(partner, "Note", { id: "j" }, "KEPT_BYTES");
      const own = await site.fill(site.admin, "Note", { id: "j" }, "KEPT_BYTES");
      ok(own > 0, "The partner left no room for the tenant");
      return `refused after ${taken} of a partner's and ${own} of the tenant's`;
    },
  },
  loaded: {
    async run(site) {
      const ids = range(16).map((n) => `j${n}`);
      // One caller's large requests take turns, and the last of 16 would wait too long for its own.
      for (const id of ids) await open(site, id, "lets", { width: 40 });
      for (const id of ids) await site.until(async () => (await site.count(id, "tasks")) === 40);
      await Promise.all(ids.map((id) => site.cancel(id)));
      return "16 cases of 40 MB ran at once";
    },
  },
  "stored-results": stored("results"),
  "stored-undos": stored("undos"),
  "stored-reviews": stored("reviews"),
  "stored-several": stored("lets", 3),
  "stored-kept": {
    async store(site) {
      await site.fill(site.admin, "Attach", { id: "j" });
      await site.sql("update waybill.cases set ledger = (ledger::jsonb - 'kept')::json");
      await site.sql("update waybill.dispatches set detail = (detail::jsonb - 'keptBytes')::json");
    },
    async run(site) {
      await open(site, "j", "attachments", { text: "" });
      await held(site, "j", "_BYTES");
      return `held, ${await cancelAndCheckUndos(site, "j", "")}`;
    },
  },
  pages: {
    store: storeLargeFacts,
    async run(site) {
      const pages = await Promise.all([
        readPages(site, "cases", "key", 500),
        readPages(site, "cases", "facts", 500),
      ]);
      const notes = range(500).map((n) => ({
        message: "Note",
        payload: { id: `j${n}`, text: "" },
      }));
      await site.admin.publishMany(notes);
      return `pages: ${pages.join(", ")}; a message to each`;
    },
  },
  "large-facts": {
    async store(site) {
      await site.deployWith(INDEXED);
      for (const n of range(300)) await pack(site, `b${n}`, "V", `ả${MEGABYTE}`);
    },
    async run(site) {
      await site.deployWith(INDEXED.replace("index voyage", "index id = case.id  index voyage"));
      const agent = site.connect(await keyWith(site, "a", 'roles: "AGENT", parties: ["P", "Q"]'));
      await agent.publishMany(
        range(300).map((n) => ({ message: "Touched", payload: { id: `b${n}` } })),
      );
      return "300 cases of 1 MB got a new index, and a message from an agent";
    },
  },
  "kept-by-value": {
    store: (site) => site.deployWith(INDEXED),
    async run(site) {
      const voyages = range(8).map((n) => `V${n}`);
      let kept = 0;
      for (const voyage of voyages)
        kept += await site.fill(site.admin, "Seen", { voyage }, "KEPT_BYTES");
      await Promise.all(voyages.map((voyage) => pack(site, voyage, voyage)));
      await moved(site, kept);
      return `8 values kept ${kept} messages of 1 MB, which were taken at once`;
    },
  },
  "fan-out": {
    async store(site) {
      await site.deployWith(INDEXED);
      await Promise.all(range(600).map((n) => pack(site, `b${n}`, "V")));
    },
    async run(site) {
      await site.admin.publish("Moved", { voyage: "V", text: MEGABYTE });
      await moved(site, 600);
      return "a message of 1 MB reached 600 cases";
    },
  },
  subscriptions: {
    async run(site) {
      const { cursor } = await site.admin.get("{ cursor }");
      const sockets = [];
      for (const n of range(20)) {
        const key = await keyWith(site, `reader${n}`, 'grants: "admin"');
        for (const _ of range(5))
          sockets.push(await stall(site.admin.env.WAYBILL_URL, key, cursor));
      }
      for (const n of range(40)) await open(site, `j${n}`, "");
      await sleep(5000);
      for (const socket of sockets) socket.terminate();
      return "20 callers stalled 10,000 subscriptions";
    },
  },
};
