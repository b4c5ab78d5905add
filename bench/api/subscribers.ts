import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "graphql-ws";
import { WebSocket } from "ws";
import { graphql } from "../../test/support/cli.js";
import { until } from "../../test/support/until.js";
import { percentile } from "./percentile.js";
import { callerWith, customerOfWatched, PUBLISH_MANY, WATCHED } from "./populate.js";

/** A message gives three events, so this is 1,050 events a second. */
const [MESSAGES_PER_TICK, TICK_MS, TICKS] = [7, 20, 280];

/** Each subscriber has a socket and a case of its own. The time includes the message's commit. */
export async function timeSubscribers(server) {
  const partners = [];
  for (let index = 0; index < WATCHED; index += 2) {
    const party = customerOfWatched(index);
    partners.push(callerWith(server, party, `roles: "SHIPPER", party: "${party}"`));
    if (index % 100 === 0) await partners.at(-1);
  }
  const keys = (await Promise.all(partners)).map(({ key }) => key);
  const { cursor } = await graphql(server, "{ cursor }");
  return [
    await timeStream(server, {
      name: "events, by a reader",
      path: "/graphql",
      keyOf: () => server.key,
      field: `events(filter: { caseType: "BOOKING", caseKey: [$no] }, after: "${cursor}") { kind data }`,
      factsOf: ({ events }) => events.data.facts,
    }),
    await timeStream(server, {
      name: "bookingChanged, by 1,000 partners",
      path: "/graphql/typed",
      keyOf: (index) => keys[Math.floor(index / 2)],
      field: "bookingChanged(no: $no) { no price movedAt }",
      factsOf: ({ bookingChanged }) => bookingChanged,
    }),
  ];
}

async function timeStream(server, { name, path, keyOf, field, factsOf }) {
  const now = () => performance.timeOrigin + performance.now();
  const began = now();
  const delays = [];
  const clients = [];
  for (let index = 0; index < WATCHED; index++) {
    const client = createClient({
      url: server.url.replace("http", "ws") + path,
      webSocketImpl: WebSocket,
      connectionParams: { authorization: `Bearer ${keyOf(index)}` },
    });
    clients.push(client);
    const query = `subscription ($no: String!) { ${field} }`;
    void (async () => {
      for await (const { data } of client.iterate({ query, variables: { no: `W${index}` } })) {
        const sentAt = Number(factsOf(data)?.movedAt);
        if (sentAt > began) delays.push(now() - sentAt);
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
      payload: { no: `W${tick * MESSAGES_PER_TICK + place}`, sentAt: now().toFixed(1) },
    }));
    sent.push(graphql(server, PUBLISH_MANY, { inputs }));
  }
  await Promise.all(sent);
  await until(() => delays.length === TICKS * MESSAGES_PER_TICK, 60_000);
  const kilobytes = Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.child.pid)]));
  for (const client of clients) await client.dispose();
  return {
    stream: name,
    "median ms": percentile(delays, 50),
    "p99 ms": percentile(delays, 99),
    "server MB": kilobytes / 1024,
  };
}
