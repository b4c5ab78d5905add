import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "graphql-ws";
import { WebSocket } from "ws";
import { graphql } from "../../test/support/cli.js";
import { until } from "../../test/support/until.js";
import { percentile } from "./percentile.js";

export const SUBSCRIBERS = 2000;
export const PUBLISH_MANY =
  "mutation ($inputs: [PublishInput!]!) { publishMany(inputs: $inputs) { error } }";

/** A message gives three events, so this is 1,050 events a second. */
const [MESSAGES_PER_TICK, TICK_MS, TICKS] = [7, 20, 280];

const STREAMS = {
  events: (no, after) =>
    `events(filter: { caseType: "BOOKING", caseKey: "${no}" }, after: "${after}") { kind data }`,
  caseChanged: (no) => `caseChanged(type: "BOOKING", key: "${no}") { facts }`,
};

/** Each subscriber has a socket and a case of its own. The time includes the message's commit. */
export async function timeSubscribers(
  server,
  stream: keyof typeof STREAMS,
  keyOf: (index: number) => string,
) {
  const { cursor } = await graphql(server, "{ cursor }");
  const began = performance.now();
  const delays = [];
  const clients = [];
  for (let index = 0; index < SUBSCRIBERS; index++) {
    const client = createClient({
      url: `${server.url.replace("http", "ws")}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: { authorization: `Bearer ${keyOf(index)}` },
    });
    clients.push(client);
    void (async () => {
      for await (const { data } of client.iterate({
        query: `subscription { ${STREAMS[stream](`W${index}`, cursor)} }`,
      })) {
        const sentAt = Number((data.caseChanged ?? data.events.data).facts?.movedAt);
        if (sentAt > began) delays.push(performance.now() - sentAt);
      }
    })();
    if (index % 50 === 49) await client.iterate({ query: "{ cursor }" }).next();
  }

  const sent = [];
  const start = performance.now();
  for (let tick = 0; tick < TICKS; tick++) {
    await sleep(start + tick * TICK_MS - performance.now());
    const inputs = Array.from({ length: MESSAGES_PER_TICK }, (_, place) => ({
      message: "Moved",
      payload: { no: `W${tick * MESSAGES_PER_TICK + place}`, sentAt: performance.now().toFixed(1) },
    }));
    sent.push(graphql(server, PUBLISH_MANY, { inputs }));
  }
  await Promise.all(sent);
  await until(() => delays.length === TICKS * MESSAGES_PER_TICK);
  const kilobytes = Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.child.pid)]));
  for (const client of clients) await client.dispose();
  return {
    "median ms": percentile(delays, 50),
    "p99 ms": percentile(delays, 99),
    "server MB": kilobytes / 1024,
  };
}
