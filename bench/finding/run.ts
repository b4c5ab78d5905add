// Pages of `cases` by `search`, `where` and `orderBy`, through `waybill dev`, from another process.
//   --cases N    how many are stored; a million take some minutes to store
//   --rounds N   how often each read is timed; below 100, its p99 is its slowest
//   --data DIR   keeps the database, for further runs with the same --cases
import assert from "node:assert";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { graphql, startServer } from "../../test/support/cli.js";
import { query } from "../../test/support/postgres.js";
import { percentile } from "../api/percentile.js";
import { callerWith } from "../api/populate.js";
import { against } from "../installation/targets.js";
import { cpuMs, databaseCpuMs } from "../installation/usage.js";
import { printTable } from "../report.mjs";

const { values: options } = parseArgs({
  options: {
    cases: { type: "string", default: "50000" },
    rounds: { type: "string", default: "5" },
    data: { type: "string" },
  },
});
const [cases, rounds] = [Number(options.cases), Number(options.rounds)];
const WARM_UP = 2;
const DAY_MS = 86_400_000;
const FIRST_DAY = Date.parse("2030-01-01");
const DAYS = 700;

const CALLERS = {
  operator: 'grants: "operate"',
  "partner 1/5": 'roles: "SHIPPER", party: "large"',
  "partner 1/100": 'roles: "SHIPPER", party: "middle"',
  "partner 1/1000": 'roles: "SHIPPER", party: "usual"',
};

const any = (count) => 1 + Math.floor(Math.random() * count);
const day = (number) => JSON.stringify(new Date(FIRST_DAY + number * DAY_MS));
const week = (first) => `where: { etd: { gte: ${day(first)}, lt: ${day(first + 7)} } }`;
const container = () => `CSQU${String((any(cases) * 7919) % 1e7).padStart(7, "0")}`;
const voyage = () => `where: { voyage: { eq: "V${any(cases / 500 - 1)}" } }`;

/** Each finds something for the operator. */
const READS = {
  "search: a key": () => `search: "BK-${any(cases)}"`,
  "search: a container": () => `search: "${container()}"`,
  "search: what all have": () => `search: "bk"`,
  "search: two common words": () => `search: "an phat"`,
  "search: three words": () => `search: "an phat da nang"`,
  "where: a voyage": voyage,
  "where: a container": () => `where: { boxes: { some: { number: { eq: "${container()}" } } } }`,
  "where: a week": () => week(any(DAYS - 20)),
  "where: the older half": () => `where: { etd: { lt: ${day(DAYS / 2)} } }`,
  "order: etd": () => 'orderBy: "etd"',
  "order: etd, descending": () => 'orderBy: "etd", descending: true',
  "a week, in order": () => `${week(any(DAYS - 20))}, orderBy: "etd"`,
  "a voyage, in order": () => `${voyage()}, orderBy: "etd"`,
  "a search, in order": () => `search: "an phat", orderBy: "etd"`,
};
/** It may read every case, so it is timed once, against `FIND_SECONDS`. */
const SCAN = 'orderBy: "price"';

/** Cases that have ended, as after an upgrade: they have no words yet. Later ones sail later. */
async function populate({ databaseUrl }) {
  await query(
    databaseUrl,
    `set gin_pending_list_limit = '64MB';
     insert into waybill.cases (tenant, id, stamp, version, type, key, facts, ledger)
     select 'default', 1700000000000000 + n * 1000000::bigint, n, 1, 'BOOKING', '["BK-' || n || '"]',
       jsonb_build_object(
         'no', 'BK-' || n,
         'customer', case when n % 5 = 0 then 'large' when n % 100 = 1 then 'middle'
           when n % 1000 = 2 then 'usual' else 'c' || n % 5000 end,
         'consignee', concat_ws(' ',
           ('{An,Bình,Đại,Hòa,Kim,Minh,Nam,Tân,Việt,Gia,Long}'::text[])[1 + n % 11],
           ('{Phát,Lộc,Thịnh,Hưng,Tiến,Thành,Sơn,Hải,Quang,Khang,Vinh,Tín,Lợi}'::text[])[1 + n % 13],
           ('{Đà Nẵng,Huế,Cần Thơ,Vũng Tàu,Quy Nhơn,Hà Nội,Sài Gòn}'::text[])[1 + n % 7]),
         'voyage', 'V' || n / 500,
         'etd', to_char(timestamp '2030-01-01' + (n::float8 / ${cases} * ${DAYS} + n % 9) * interval '1 day',
           'YYYY-MM-DD"T"HH24:MI:SS"Z"'),
         'price', (n % 9973)::text,
         'boxes', jsonb_build_array(jsonb_build_object(
           'number', 'CSQU' || lpad((n::bigint * 7919 % 10000000)::text, 7, '0')))),
       '{"release": 1, "instances": {}, "changed": {}}'
     from generate_series(1, ${cases}) n;
     select from waybill.search_head for update;
     delete from waybill.search_coverage`,
  );
  const began = performance.now();
  const isWhole = "select from waybill.search_coverage where is_whole";
  while ((await query(databaseUrl, isWhole)).length === 0) await setTimeout(500);
  console.log(
    `Words and sort keys were made in ${((performance.now() - began) / 1000).toFixed(0)} s.`,
  );
  await query(databaseUrl, "vacuum analyze");
}

async function timePage(caller, args: string) {
  const began = performance.now();
  const { cases } = await graphql(
    caller,
    `{ cases(type: "BOOKING", ${args}) { nodes { key facts } } }`,
  );
  return { ms: performance.now() - began, found: cases.nodes.length };
}

/** The processor time is that of the server and PostgreSQL, which other load changes little. */
async function timeRead(caller, argsOf, mustFind: boolean, allCpuMs: () => number) {
  for (let round = 0; round < WARM_UP; round++) await timePage(caller, argsOf());
  const [times, cpuBefore] = [[], allCpuMs()];
  while (times.length < rounds) {
    const args = argsOf();
    const { ms, found } = await timePage(caller, args);
    assert(!mustFind || found > 0, args);
    times.push(ms);
  }
  return { times, cpuMs: (allCpuMs() - cpuBefore) / rounds };
}

const folder = mkdtempSync(join(tmpdir(), "waybill-bench-"));
chmodSync(folder, 0o755);
const data = options.data ?? join(folder, "data");
const server = await startServer(["dev", import.meta.dirname, "--data", data]);
try {
  const stored = await graphql(server, "{ cases(first: 1) { nodes { id } } }");
  if (stored.cases.nodes.length === 0) await populate(server);
  const [{ pid }] = await query(
    server.databaseUrl,
    "select pid from pg_stat_activity where backend_type = 'checkpointer'",
  );
  const allCpuMs = () => cpuMs(server.child.pid) + databaseCpuMs(pid);
  const rows = Object.keys(READS).map((read) => ({ read }));
  const targets = [];
  for (const [name, rights] of Object.entries(CALLERS)) {
    const caller = await callerWith(server, name, rights);
    let slowest = 0;
    for (const row of rows) {
      const read = await timeRead(caller, READS[row.read], name === "operator", allCpuMs);
      const figures = [percentile(read.times, 50), percentile(read.times, 99), read.cpuMs];
      row[name] = figures.map((ms) => ms.toFixed(0)).join(" / ");
      slowest = Math.max(slowest, figures[1]);
    }
    const scan = await timePage(caller, SCAN);
    targets.push(
      against(`${name}: the highest p99, in ms`, slowest, { atMost: 50 }),
      against(`${name}: an order with no index, in s`, scan.ms / 1000, {
        atMost: DEFAULT_LIMITS.findSeconds,
      }),
    );
  }
  console.log(
    `With ${cases.toLocaleString("en-US")} cases, pages of 50, median / p99 / CPU in ms:`,
  );
  printTable(rows);
  console.log();
  printTable(targets);
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
