import { createClient } from "graphql-ws";
import { Pool } from "undici";
import WebSocket from "ws";
import { PUBLISH, PUBLISH_MANY } from "./operations.js";

export type Client = ReturnType<typeof clientOf>;

/** A caller of the API. It shares the cores with what it measures, so it does without `fetch`. */
export function clientOf(url: string, key: string) {
  const pool = new Pool(url);
  const authorization = `Bearer ${key}`;
  const sockets = createClient({
    url: `${url.replace("http", "ws")}/graphql`,
    webSocketImpl: WebSocket,
    connectionParams: { authorization },
  });

  /** The whole answer, with its errors. */
  async function send(query: string, variables = {}, path = "/graphql") {
    const { body } = await pool.request({
      path,
      method: "POST",
      headers: { authorization, "content-type": "application/json" },
      body: JSON.stringify({ query, variables }),
    });
    return (await body.json()) as { data; errors?: { extensions: { code: string } }[] };
  }

  async function get(...request: Parameters<typeof send>) {
    const { data, errors } = await send(...request);
    if (errors) throw new Error(JSON.stringify(errors));
    return data;
  }

  return {
    env: { WAYBILL_URL: url, WAYBILL_KEY: key },
    send,
    get,
    publish: (message: string, payload: object, id?: string) =>
      get(PUBLISH, { input: { message, payload, id } }),

    async publishMany(inputs: object[]) {
      const { publishMany } = await get(PUBLISH_MANY, { inputs });
      const refused = publishMany.find(({ errorCode }) => errorCode);
      if (refused) throw new Error(`A message was refused as ${refused.errorCode}`);
    },

    /** Calls `heard` with each event of this kind from now on. */
    async follow(kind: string, fields: string, heard: (event) => void) {
      const query = `subscription ($after: String) {
        events(filter: { kinds: [${kind}] }, after: $after) { ${fields} }
      }`;
      const { cursor } = await get("{ cursor }");
      const events = sockets.iterate({ query, variables: { after: cursor } });
      void (async () => {
        for await (const { data, errors } of events) {
          if (errors) throw new Error(JSON.stringify(errors));
          heard(data.events);
        }
      })();
    },

    async close() {
      await Promise.all([sockets.dispose(), pool.destroy()]);
    },
  };
}
