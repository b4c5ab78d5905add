// Waybill with its default settings, through GraphQL, with an API process and a worker process.
import { join } from "node:path";
import { tsImport } from "tsx/esm/api";

const messages = { chain: "Chain", fanout: "Fanout", signal: "Signal" };

export async function open({ databaseUrl, defer }) {
  const { install } = await tsImport("../../installation/install.ts", import.meta.url);
  const installation = await install(databaseUrl, defer, join(import.meta.dirname, "waybill"));
  await installation.serve("worker");
  const client = await installation.connect(await installation.serve("api"));

  const waiting = new Map();
  await client.follow("PROCESS_COMPLETED", "case { facts }", ({ case: { facts } }) => {
    waiting.get(facts.id)(facts.result);
    waiting.delete(facts.id);
  });

  return {
    async start(flow, id, input) {
      const completed = new Promise((done) => waiting.set(id, done));
      await client.publish(messages[flow], { id, ...input }, id);
      return {
        result: () => completed,
        send: (message) => client.publish("Approved", { id, ...message }, "approval"),
        isParked: async () => true, // The wait opens in the transition that begins the process.
      };
    },
  };
}
