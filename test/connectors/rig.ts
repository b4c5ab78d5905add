import { Links } from "../../src/connectors/links.js";
import { loadBinding } from "../../src/connectors/registry.js";
import { callConnector } from "../../src/runtime/outbox/call-connector.js";
import { Database } from "../../src/store/database.js";
import { migrateDatabase } from "../../src/store/migrate.js";
import { freshDatabase } from "../support/postgres.js";
import { useReceivers } from "../support/receiver.js";
import { PROVIDERS, SECRETS } from "./providers.js";

export const COMMAND = {
  id: "0123456789abcdef0123456789abcdef",
  channel: "OUT",
  to: "depot",
  payload: { text: "Hello", amount: "150000" },
  decimals: ["amount"],
  idempotencyKey: "key-1",
  attempt: 2,
  resent: false,
};

const variableOf = (name) => `WAYBILL_SECRET__RIG__${name.toUpperCase()}`;

/** Gives `standIn(name)`: a local server that plays a provider, with a connector bound to it. */
export function useProviders() {
  const listen = useReceivers();
  const opened = [];
  let database;
  before(async () => {
    const databaseUrl = await freshDatabase();
    await migrateDatabase(databaseUrl);
    database = await Database.open({ databaseUrl });
    for (const [name, value] of Object.entries(SECRETS)) process.env[variableOf(name)] = value;
  });
  afterEach(async () => {
    await Promise.all(opened.splice(0).map((links) => links.close()));
    await database.pool.query("delete from waybill.provider_tokens");
  });
  after(() => {
    for (const name of Object.keys(SECRETS)) delete process.env[variableOf(name)];
    return database.close();
  });

  /** What another process would have. */
  function worker() {
    opened.push(new Links(database.pool, ["127.0.0.1"]));
    return opened.at(-1);
  }

  return async function standIn(connector, more = {}) {
    const provider = PROVIDERS[connector];
    const receiver = await listen(async (request) => {
      if (request.path === provider.tokenPath) {
        const granted = await provider.grant(request, site.tokens);
        if (granted) site.validToken = `access-${++site.tokens}`;
        return { json: granted || { error: -14020, error_name: "Invalid refresh token" } };
      }
      if (!provider.isAuthorised(request, site.validToken)) return provider.stale;
      site.taken.push(request);
      return site.answer;
    });
    const settings = { ...provider.settings(receiver.url), ...more };
    const bound = await loadBinding({}, "rig", { connector, settings });
    const own = worker();
    const open = (links, { signal }) => links.open("rig", bound.settings, signal);
    const site = {
      database,
      receiver,
      worker,
      tokens: 0,
      validToken: "none",
      /** The authorised requests, and what they are answered. */
      taken: [],
      answer: provider.success,
      async send(changes = {}, links = own) {
        const controller = new AbortController();
        const call = (link) => bound.connector.send({ ...COMMAND, ...changes }, link);
        return (
          await callConnector(open(links, controller), controller, bound.timeoutSeconds, call)
        ).result;
      },
      lookUp: () => bound.connector.lookUp(COMMAND, open(own, new AbortController()).link),
    };
    return site;
  };
}
