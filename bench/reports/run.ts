// Reports over finished tasks, checked against the events, and what they cost writes.
//   --tasks N    how many have finished; the target is for 1000000
//   --run N      how many of them the engine runs; the rest are copies of those, made in SQL
//   --writes N   tasks in each timed load, with reports and without; 0 leaves that out
//   --rounds N   how often each is timed
import { deepStrictEqual, ok } from "node:assert";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { DURATIONS, REPORT, TASKS_FROM_EVENTS } from "../../test/api/reports/pack.js";
import { clientOf } from "../installation/client.js";
import { withInstallation } from "../installation/install.js";
import { publishAll } from "../installation/parcels.js";
import { against } from "../installation/targets.js";
import { median, printTable } from "../report.mjs";
import { HOUR_MS, storeCopies } from "./copies.js";

const { values: options } = parseArgs({
  options: {
    tasks: { type: "string", default: "50000" },
    run: { type: "string", default: "20000" },
    writes: { type: "string", default: "50000" },
    rounds: { type: "string", default: "3" },
  },
});
const [tasks, writes, rounds] = [options.tasks, options.writes, options.rounds].map(Number);
const ran = Math.min(Number(options.run), tasks);
/** How often each task that was run is stored. */
const times = Math.ceil(tasks / ran);
const TASKS_OF_CASE = 10;
const CUSTOMERS = 200;
/** Reports rest until the load has been over for this long. */
const CALM_MS = 2500;

const periods = Array.from({ length: times + 1 }, (_, n) =>
  new Date(Date.now() + (n - times) * HOUR_MS).toJSON(),
);
const BY_STEP = { of: "TASKS", name: "CARRY", by: ["STEP"] };
const READS = {
  "durations of a step": [DURATIONS, { workflow: "CARRY", step: "sealed" }],
  "durations by customer": [DURATIONS, { workflow: "CARRY", groupBy: "customer" }],
  "time by step": [REPORT, BY_STEP],
  "time by step and customer": [REPORT, { ...BY_STEP, groupBy: "customer" }],
  "overdue by customer": [REPORT, { of: "OVERDUE_TASKS", by: ["OUTCOME"], groupBy: "customer" }],
  "outcomes over time": [REPORT, { of: "OUTCOMES", by: ["OUTCOME"], periods }],
  "rows of a decision": [REPORT, { of: "DECISIONS", name: "Band", by: ["OUTCOME"] }],
} as const;

const EXPECTED = `
  select step, c.facts ->> 'customer' as "group", count(*)::integer * ${times} as count,
    count(*) filter (where overdue)::integer * ${times} as overdue, avg(ms) as "meanMs", max(ms) as "maxMs",
    percentile_disc(0.5) within group (order by ms) as "p50Ms",
    percentile_disc(0.95) within group (order by ms) as "p95Ms"
  from (${TASKS_FROM_EVENTS}) t join waybill.cases c on c.id = t.case_id group by 1, 2`;

const comparable = (rows) =>
  rows
    .map(({ step, group, count, overdue, meanMs, p50Ms, p95Ms, maxMs }) =>
      [step, group, count, overdue, Math.round(meanMs * count), p50Ms, p95Ms, maxMs].join(),
    )
    .sort();

const rows = await withInstallation(
  async (installation) => {
    const { serve, connect, run, sql, time } = installation;
    const server = await serve();
    const client = await connect(server);
    async function member(...rights: string[]) {
      const words = ["keys", "create", "--tenant", "acme", "--subject", "member", ...rights];
      return clientOf(server.url, await run(words));
    }
    async function untilNoRow(query: string) {
      while ((await sql(query)).length > 0) await sleep(100);
    }
    const caughtUp = () =>
      untilNoRow(
        "select from waybill.report_head r, waybill.feed_head f where r.position < f.position",
      );
    let booked = 0;
    async function load(count: number) {
      const [first, cases] = [booked, Math.ceil(count / TASKS_OF_CASE)];
      booked += cases;
      await publishAll(client, cases, (index) => {
        const n = first + index;
        const deadline = n % 7 === 0 ? "2020-01-01T00:00:00Z" : null;
        const payload = { no: `B${n}`, customer: `c${n % CUSTOMERS}`, amount: n % 150, deadline };
        return { message: "Booked", payload };
      });
      await untilNoRow("select from waybill.processes where live limit 1");
    }

    await load(ran);
    const lag = await time(caughtUp);
    const deleteCopies = await storeCopies(installation, times - 1);
    await sql("vacuum analyze");
    await sleep(CALM_MS);
    const found = [against("s to write the entries that the load left", lag.seconds)];
    const desk = await member("--role", "DESK");
    const partner = await member("--role", "SHIPPER", "--party", "c1");
    const timed = [
      ...Object.entries(READS).map(([name, read]) => ({ name, read, caller: client })),
      { name: "time by step, for its role", read: READS["time by step"], caller: desk },
      { name: "durations, for a partner", read: READS["durations by customer"], caller: partner },
    ];
    for (const { name, read, caller } of timed) {
      const costs = [];
      for (let round = 0; round < rounds; round++) {
        const ask = async () =>
          ok(Object.values(await caller.get(read[0], read[1])).flat().length > 0, name);
        costs.push(await time(ask));
      }
      found.push(
        against(`ms for ${name}`, median(costs.map((it) => it.seconds * 1000)), { atMost: 1000 }),
        against("its CPU", median(costs.map((it) => it.cpuMs))),
      );
    }
    await Promise.all([desk.close(), partner.close()]);
    const { report } = await client.get(...READS["time by step and customer"]);
    deepStrictEqual(comparable(report), comparable(await sql(EXPECTED, ["acme"])));

    const [alone, beside] = [[], []];
    for (let round = 0; writes > 0 && round < rounds; round++) {
      await sql("update waybill.report_head set rests_until = now() + '1 day'");
      alone.push((await time(() => load(writes))).seconds);
      await sql("update waybill.report_head set rests_until = now()");
      await caughtUp();
      const loading = new AbortController();
      const asking = (async () => {
        while (!loading.signal.aborted) {
          if ((await client.send(REPORT, BY_STEP)).errors) await sleep(200);
        }
      })();
      beside.push((await time(() => load(writes))).seconds);
      loading.abort();
      await Promise.all([asking, caughtUp()]);
    }
    await deleteCopies();
    if (writes === 0) return found;
    const slowing = median(beside) / median(alone);
    const what = "a load beside entries and endless reports, × its time with neither";
    return [...found, against(what, slowing, { atMost: 1.1 })];
  },
  join(import.meta.dirname, "pack"),
);
console.log(
  `Over ${(ran * times).toLocaleString("en-US")} finished tasks, of which ${ran.toLocaleString("en-US")} were run, whose figures equal the events':`,
);
printTable(rows);
