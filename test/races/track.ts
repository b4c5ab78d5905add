import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { startServer } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase } from "../support/postgres.js";
import { until } from "../support/until.js";
import { CLAIM, clientOf, COMPLETE, PUBLISH } from "../torture/client.js";
import { prepareDatabase, violations } from "../torture/prepare.js";

/** `Gated` returns when the test's gate answers. */
const CONFIG = `export default {
  handlers: { Gated: async ({ gate, number }) => (await (await fetch(gate)).text(), number) },
}`;

/** So few that a hundred branches need all three workers. */
const ATTEMPTS_PER_WORKER = "50";

const CASE = `query ($no: String!) { case(type: "RACE", key: [$no]) {
  facts
  events(first: 500) { nodes { kind } }
  processInstances { id version state releaseNumber workflowInstances { nodes {
    tasks(first: 200) { nodes {
      id step state result executions { worker state } review { id version }
    } }
  } } }
} }`;

/** Three `waybill serve` processes on one database, each an API and a worker. */
export function useTrack() {
  let servers = [];
  let databaseUrl;
  let cases = 0;
  const track = {
    clients: [],
    /** Different `lane`s, up to three, reach different processes. */
    at: (lane: number) => track.clients[lane % track.clients.length],

    /** Begins a case for each entrant, and gives the entrants with their case's key. */
    begin: (entrants) =>
      Promise.all(
        entrants.map(async ({ payload, ...entrant }, lane) => {
          const no = `R${++cases}`;
          const input = { message: "Begin", payload: { no, ...payload } };
          await track.at(lane).get(PUBLISH, { input });
          return { ...entrant, no, lane };
        }),
      ),

    async read(no: string) {
      const { facts, events, processInstances } = await track.at(0).get(CASE, { no });
      const [instance] = processInstances;
      const tasks = instance.workflowInstances.nodes.flatMap((it) => it.tasks.nodes);
      const told = (wanted) => events.nodes.filter(({ kind }) => kind === wanted).length;
      return { facts, instance, tasks, told };
    },

    /** The case, once something has been written in its log. */
    logged: (no: string) =>
      until(async () => {
        const found = await track.read(no);
        return found.facts.log.length > 0 && found;
      }),

    /** By case, a function that completes its `Outside` task with 7 through a given process. */
    async claim() {
      const claims = await track.at(0).get(CLAIM, { skill: "Outside", leaseSeconds: 600 });
      const completer = (leaseToken) => (lane) =>
        track.at(lane).ask(COMPLETE, { leaseToken, result: 7 });
      return new Map(claims.map(({ input, leaseToken }) => [input.no, completer(leaseToken)]));
    },
  };

  before(async () => {
    databaseUrl = await freshDatabase();
    const key = await prepareDatabase(databaseUrl);
    const pack = folderWith({ "waybill.config.mjs": CONFIG });
    const env = { DATABASE_URL: databaseUrl, WAYBILL_CONCURRENCY: ATTEMPTS_PER_WORKER };
    servers = await Promise.all([1, 2, 3].map(() => startServer(["serve", pack], { env })));
    track.clients = servers.map((server) => clientOf(server, key));
  });

  after(async () => {
    const [broken] = await Promise.all([
      violations(databaseUrl),
      ...servers.map((it) => it.stop()),
    ]);
    expect(broken).to.deep.equal([]);
    for (const server of servers) expect(server.stderr()).not.to.include('"level":"error"');
  });
  return track;
}

/**
 * Repeats a round, which gives the winner of each of its races, until both sides have won often.
 * `lead` is how far ahead the first side is to start. It follows the results, towards a dead heat
 * on this machine as it is loaded now.
 */
export async function untilBothHaveWon([first, second]: string[], round): Promise<void> {
  const winners: string[] = [];
  const wins = (side: string, among = winners) => among.filter((it) => it === side).length;
  for (let lead = 0, rounds = 1; Math.min(wins(first), wins(second)) < 10; rounds++) {
    const entrants = Array.from({ length: 20 }, (_, index) => ({ lead: lead + 2 * (index - 10) }));
    const results = await round(entrants);
    winners.push(...results);
    lead += (wins(second, results) - wins(first, results)) * rounds;
  }
}

/** Starts `first` so many milliseconds before `second`, or after it if that is negative. */
export function race(lead: number, first, second) {
  return Promise.all([
    sleep(Math.max(0, -lead)).then(first),
    sleep(Math.max(0, lead)).then(second),
  ]);
}

/** A deadline that leaves time to prepare a round, and then for each entrant's lead. */
export function deadlineFor(entrants) {
  const at = Date.now() + 500 + Math.max(0, ...entrants.map(({ lead }) => lead));
  return {
    instant: new Date(at).toISOString(),
    approach: (lead: number) => sleep(Math.max(0, at - lead - Date.now())),
  };
}
