import { expect } from "chai";
import { createClient } from "graphql-ws";
import { pino } from "pino";
import { WebSocket } from "ws";
import { createServer, type ServerOptions } from "../../../src/api/server.js";
import { Feed } from "../../../src/runtime/feed/feed.js";
import { startEngine } from "../../../src/runtime/start-engine.js";
import { Database } from "../../../src/store/database.js";
import { createKey } from "../../../src/store/keys.js";
import { migrateDatabase } from "../../../src/store/migrate.js";
import { DEFAULT_LIMITS, type Limits } from "../../../src/values/limits.js";
import { freshDatabase } from "../../support/postgres.js";
import { until } from "../../support/until.js";
import { CONFIG, PACK, SECRET } from "./pack.js";
import type { Unchecked } from "../../support/unchecked.js";
import type { Config } from "../../../src/executors/config.js";

export const PUBLISH = `mutation ($input: PublishInput!) {
  publish(input: $input) { duplicate dispatch { id kind } }
}`;
export const DEPLOY = `mutation ($files: [SourceFile!]!) {
  deploy(files: $files) { release { number } diagnostics { severity message line } }
}`;

let tenants = 0;

type NodeOptions = Partial<Omit<ServerOptions, "limits">> & {
  databaseUrl?: string;
  limits?: Partial<Limits>;
  config?: Config;
};

/** One node: an engine and its server, on a real socket. Give `databaseUrl` for a second node. */
export async function startApi({
  databaseUrl,
  limits: changed,
  config = CONFIG as Unchecked,
  ...rest
}: NodeOptions = {}) {
  databaseUrl ??= await freshDatabase();
  await migrateDatabase(databaseUrl);
  const logged = [];
  const log = pino({ level: "error" }, { write: (line) => logged.push(JSON.parse(line)) });
  const limits = { ...DEFAULT_LIMITS, ...changed };
  const database = await Database.open({ databaseUrl });
  const feed = await Feed.open({ database, listenUrl: databaseUrl, log });
  const services = { database, feed, limits, log };
  const engine = await startEngine({ ...services, config, worker: true });
  const server = await createServer({ ...services, engine, corsOrigins: [], ...rest });
  const url = await server.listen({ host: "127.0.0.1", port: 0 });
  const sockets = [];

  /** A client with this key or token. */
  function as(bearer, path = "/graphql") {
    const authorization = bearer ? { authorization: `Bearer ${bearer}` } : {};
    let socket;
    const client = {
      bearer,
      headers: { "content-type": "application/json", ...authorization },
      /** The whole response. */
      async ask(query, variables?) {
        const body = JSON.stringify({ query, variables });
        const { headers } = client;
        const response = await fetch(url + path, { method: "POST", headers, body });
        return { status: response.status, ...((await response.json()) as Unchecked) };
      },
      /** The one root field's value, of a request that must succeed. */
      async get(query, variables?): Promise<Unchecked> {
        const { data, errors } = await client.ask(query, variables);
        expect(errors, JSON.stringify([errors, logged.at(-1)])).to.equal(undefined);
        return Object.values(data)[0];
      },
      /** The error of a request that must fail. */
      async refusal(query, variables?) {
        const { data, errors } = await client.ask(query, variables);
        expect(errors, JSON.stringify(data)).to.be.an("array");
        return { message: errors[0].message, ...errors[0].extensions };
      },
      publish: (message, payload, more = {}) =>
        client.get(PUBLISH, { input: { message, payload, ...more } }),
      /** Collects a stream's items. `ready` settles once the server has taken the subscription. */
      subscribe(query, variables?) {
        if (!socket) {
          socket = createClient({
            url: url.replace("http", "ws") + path,
            webSocketImpl: WebSocket,
            connectionParams: authorization,
            retryAttempts: 0,
          });
          sockets.push(socket);
        }
        const stream = { items: [], error: undefined, stop: () => {} };
        const errorOf = ([{ message, extensions }]: Unchecked[]) => ({ message, ...extensions });
        stream.stop = socket.subscribe(
          { query, variables },
          {
            next: ({ data, errors }) => {
              if (errors) stream.error = errorOf(errors);
              else stream.items.push(Object.values(data)[0]);
            },
            error: (error) =>
              (stream.error = Array.isArray(error) ? errorOf(error) : { closed: error.code }),
            complete: () => {},
          },
        );
        const settled = (resolve) => ({ next: () => {}, error: resolve, complete: resolve });
        const ready = new Promise((resolve) =>
          socket.subscribe({ query: "{ me { subject } }" }, settled(resolve)),
        );
        return Object.assign(stream, { ready });
      },
    };
    return client;
  }

  /** A new tenant with the pack deployed. */
  async function tenant(text = PACK, name = `tenant_${++tenants}`) {
    const caller = async (rights) => {
      const { id, key } = await createKey(database.pool, {
        tenant: name,
        subject: "someone",
        ...rights,
      });
      return Object.assign(as(key), { keyId: id });
    };
    const admin = await caller({ subject: "root", grants: ["admin"] });
    const deploy = async (source) => {
      const { diagnostics } = await admin.get(DEPLOY, {
        files: [{ path: "pack.way", text: source }],
      });
      expect(diagnostics.filter(({ severity }) => severity === "ERROR")).to.deep.equal([]);
    };
    if (text) await deploy(text);
    return { name, admin, caller, deploy, book: (no, more?) => book(admin, no, more) };
  }

  async function stop() {
    await Promise.allSettled(sockets.map((socket) => socket.dispose()));
    await server.close();
    await engine.stop();
    await feed.close();
    await database.close();
  }

  return { url, databaseUrl, database, engine, server, logged, as, tenant, stop };
}

const BOOKING = `query ($no: String!) { case(type: "BOOKING", key: [$no]) {
  id version processInstances { id workflowInstances { nodes {
    id workflow tasks { nodes { id step state review { id } delivery { id } } }
  } } }
} }`;

/** Books a shipment for `acme`, and gives its ids once its code tasks have ended. */
async function book(admin, no, more = {}) {
  const { dispatch } = await admin.publish("Booked", {
    no,
    customer: "acme",
    margin: SECRET,
    ...more,
  });
  return until(async () => {
    const { id, version, processInstances } = await admin.get(BOOKING, { no });
    const workflows = processInstances[0].workflowInstances.nodes;
    const tasks = Object.fromEntries(
      workflows.flatMap((it) => it.tasks.nodes).map((it) => [it.step, it]),
    );
    if (tasks.quote.state !== "SUCCEEDED" || tasks.stamp.state !== "FAILED") return undefined;
    const byName = Object.fromEntries(workflows.map((it) => [it.workflow, it.id]));
    return {
      no,
      id,
      version,
      dispatch: dispatch.id,
      process: processInstances[0].id,
      workflows: byName,
      tasks,
    };
  });
}

/**
 * A node and a database for the calling suite. Its tests keep to their own tenants.
 * With `beside`, it is a second node on that one's database.
 */
export function useApi(options: NodeOptions = {}, beside?: { databaseUrl: string }) {
  const api = {} as Awaited<ReturnType<typeof startApi>>;
  before(async () =>
    Object.assign(api, await startApi({ databaseUrl: beside?.databaseUrl, ...options })),
  );
  after(() => api.stop());
  return api;
}
