import { setTimeout as sleep } from "node:timers/promises";
import { graphql } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase, query } from "../support/postgres.js";
import { until } from "../support/until.js";
import { deploy, prepareDatabase, violations } from "./prepare.js";
import { Supervised } from "./supervised.js";

const SCHEDULES = { PLAIN: "", CATCHING_UP: "catch up" };

/** Every other round also writes the same times in another way, which is a change of the text. */
const pack = (round: number) => `
  case LOG key name { name: Text }
  message Tick for LOG { name: Text, tick: Instant, round: Int }
  process LOGGING for LOG { begin on Tick { complete } }
  ${Object.entries(SCHEDULES)
    .map(
      ([name, clause]) => `
  schedule ${name} "${round % 4 < 2 ? "*" : "0-59"} * * * * *" in "Europe/Berlin" ${clause} as tick {
    publish Tick(name: "${name}", tick: tick, round: ${round})
  }`,
    )
    .join("")}`;

/**
 * Three processes run schedules that tick each second. In each round one is killed, just about as a
 * tick fires, and started again while another takes a deploy. Gives what went wrong.
 */
export async function killSchedulers({ rounds }) {
  const findings: string[] = [];
  const databaseUrl = await freshDatabase();
  const key = await prepareDatabase(databaseUrl);
  const env = { DATABASE_URL: databaseUrl };
  const words = ["serve", folderWith()];
  const servers = [0, 1, 2].map(() => new Supervised(words, env, (it) => findings.push(it)));
  const deployOn = ({ url }, round) =>
    deploy({ get: async (...ask) => (await graphql({ url, key }, ...ask)).deploy }, pack(round));
  const read = (text, values?) => query(databaseUrl, text, values);
  const ticksOf = (name) =>
    read(
      `select (extract(epoch from (payload ->> 'tick')::timestamptz))::float8 as second,
         (payload ->> 'round')::integer as round
       from waybill.dispatches where payload ->> 'name' = $1 order by 1`,
      [name],
    );
  let end;
  try {
    await Promise.all(servers.map((server) => server.start()));
    await deployOn(servers[0], 0);
    for (let round = 1; round <= rounds; round++) {
      const victim = servers[round % 3];
      await sleep(1000 - (Date.now() % 1000) + ((round * 7) % 40));
      await victim.stop("SIGKILL");
      await Promise.all([victim.start(), deployOn(servers[(round + 1) % 3], round)]);
    }
    end = Math.ceil(Date.now() / 1000);
    for (const name in SCHEDULES) {
      await until(async () => {
        const unsent = `select from waybill.frames where live and body::json ->> 'kind' = 'relay'`;
        return (await ticksOf(name)).at(-1)?.second >= end && (await read(unsent)).length === 0;
      }, 60_000);
    }
  } finally {
    await Promise.all(servers.map((server) => server.close()));
  }

  const deploys = await read(
    "select extract(epoch from deployed_at)::float8 as second from waybill.releases order by number",
  );
  const first = Math.floor(deploys[0].second) + 1;
  for (const name in SCHEDULES) {
    const ticks = (await ticksOf(name)).filter(({ second }) => second <= end);
    for (let second = first; second <= end; second++) {
      const fired = ticks.filter((tick) => tick.second === second);
      if (fired.length !== 1) findings.push(`${name} fired ${fired.length} times for ${second}`);
      const inForce = deploys.findLastIndex((it) => it.second < second);
      if (fired[0]?.round < inForce) findings.push(`${name} ran an old release at ${second}`);
    }
    if (ticks[0].second < first) findings.push(`${name} fired for a time before its deploy`);
  }
  findings.push(...(await violations(databaseUrl)));
  return { findings, figures: { ticksOfEach: end - first + 1 } };
}
