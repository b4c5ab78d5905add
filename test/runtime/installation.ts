import { expect } from "chai";
import { deploy } from "../../src/runtime/deploy/deploy.js";
import { type EngineOptions, startEngine } from "../../src/runtime/start-engine.js";
import { ROW_TABLES } from "../../src/store/cases/row-tables.js";
import { Database } from "../../src/store/database.js";
import { wholeFacts } from "../../src/store/facts/fact-sql.js";
import { migrateDatabase } from "../../src/store/migrate.js";
import { verifyDatabase } from "../../src/store/verify.js";
import { DEFAULT_LIMITS, type Limits } from "../../src/values/limits.js";
import { freshDatabase } from "../support/postgres.js";
import { until } from "../support/until.js";
import type { Unchecked } from "../support/unchecked.js";
import type { Config } from "../../src/executors/config.js";
import type { Engine } from "../../src/runtime/engine.js";

type NodeOptions = Partial<Omit<EngineOptions, "limits">> &
  Pick<Config, "handlers" | "tools"> & { limits?: Partial<Limits>; preparedStatements?: boolean };

export const TENANT = "acme";

export const JOBS = `
case JOB key id { id: Text, total: Int = 0, notes: [Int] = [] }
message Count for JOB { id: Text, n: Int }
message Note for JOB { id: Text, n: Int }
message Run for JOB { id: Text }
message Spread for JOB { id: Text, width: Int }
message Ration for JOB { id: Text, width: Int }
message Outsource for JOB { id: Text, width: Int }
message Await for JOB { id: Text, patience: Duration }
message Reply for JOB { id: Text }
message Forward for JOB { id: Text, to: Text, count: Int }
role DESK { owner "lead", writes total, context 2 messages, tools lookUp }
tool lookUp(n: Int) -> Int
skill Work(n: Int) -> Int { executor code  tools lookUp  attempts 3 backoff 10ms }
skill Finish(n: Int) -> Int { executor code }
skill Scarce(n: Int) -> Int { executor code  concurrency 3 }
skill Outside(n: Int) -> Int { executor external  concurrency 4  attempts 3 backoff 10ms }

workflow RUN() for JOB owner DESK on failure hold {
  outcome DONE
  task first = Work(n: 1)
  task second = Finish(n: first)
  set case.total += second
  complete DONE
}
${["Spread Work", "Ration Scarce", "Outsource Outside"]
  .map((pair) => pair.split(" "))
  .map(
    ([name, skill]) => `
workflow ${name.toUpperCase()}(width: Int) for JOB owner DESK on failure hold {
  outcome DONE
  each parts = n in range(1, width) join all {
    task part = ${skill}(n: n)
    yield part
    after 1h { fail "late" }
  }
  set case.total += sum(parts)
  complete DONE
}`,
  )
  .join("")}
workflow AWAIT(patience: Duration) for JOB owner DESK on failure hold {
  outcome DONE
  wait reply = Reply { after patience { set case.total += 100  complete DONE } }
  set case.total += 1
  complete DONE
}

process FLOW for JOB on failure hold {
  begin on Run { start RUN() }
  begin on Spread as m { start SPREAD(width: m.width) }
  begin on Ration as m { start RATION(width: m.width) }
  begin on Outsource as m { start OUTSOURCE(width: m.width) }
  begin on Await as m { start AWAIT(patience: m.patience) }
  rule finish when reached(RUN.DONE) or reached(SPREAD.DONE) or reached(RATION.DONE)
    or reached(OUTSOURCE.DONE) or reached(AWAIT.DONE) { complete }
}
process TALLY for JOB on failure hold {
  begin on Count as m { set case.total += m.n }
  begin on Note as m { set case.notes += m.n }
  rule count on Count as m { set case.total += m.n }
  rule note on Note as m { set case.notes += m.n }
}
process POST for JOB on failure hold {
  begin on Forward as m {
    for n in range(1, m.count) { publish Note(id: m.to, n: n) }
    complete
  }
}`;

export const HANDLERS = { Work: ({ n }) => n, Finish: ({ n }) => n, Scarce: ({ n }) => n };

export const job = (id) => ({ type: "JOB", key: [id] });

/** A promise with its `open` beside it. */
export function gate() {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
}

export async function refusalOf(promise) {
  return promise.then(
    () => expect.fail("It was not refused"),
    (error) => error,
  );
}

/**
 * Gives each test of a suite an empty database with `JOBS` deployed, on which it starts engines that
 * share nothing else. Every test ends with the invariants checked and no error logged.
 */
export function useInstallation(ownUrl?) {
  let databaseUrl;
  let nodes;
  const site = {
    database: undefined,
    errors: [],
    sql: async (text, values?) => (await site.database.pool.query(text, values)).rows,

    async deploy(text, tenant = TENANT) {
      await site.sql("insert into waybill.tenants values ($1) on conflict do nothing", [tenant]);
      const services = {
        database: site.database,
        feed: { committed() {} },
        limits: DEFAULT_LIMITS,
      };
      const files = [{ path: "jobs.way", text }];
      const { diagnostics } = await deploy(services, { tenant, actor: "test", files });
      expect(diagnostics.filter(({ severity }) => severity === "ERROR")).to.deep.equal([]);
    },

    /** An engine. It is a worker if it is given handlers. */
    async node({ handlers, tools, limits, preparedStatements, ...options }: NodeOptions = {}) {
      const database = await Database.open({ databaseUrl, preparedStatements });
      const quiet = () => {};
      const error = ({ err }) => node.dead || site.errors.push(err);
      const node = {
        database,
        engine: undefined as Engine,
        dead: false,
        commits: 0,
        /** By pause point: what happens the next time that it is reached. */
        once: {},
        publish: (message, payload, id?, tenant = TENANT) =>
          node.engine.publish(tenant, { message, payload, id }),
        /** To the others, as if its process had been killed. */
        kill() {
          node.dead = true;
          const gone = () => Promise.reject(new Error("The process has died"));
          const { pool, writePool, commitPool, jobPool } = database;
          for (const each of [pool, writePool, commitPool, jobPool]) {
            Object.assign(each, { query: gone, connect: gone });
          }
        },
      };
      node.engine = await startEngine({
        database,
        feed: {
          committed: () => node.commits++,
          watch() {},
          watchErasures() {},
          unreadiness: undefined,
        },
        limits: { ...DEFAULT_LIMITS, ...limits },
        log: { debug: quiet, info: quiet, warn: quiet, error } as Unchecked,
        config: { handlers, tools },
        worker: handlers !== undefined,
        drainMs: 0,
        pause(point) {
          const action = node.once[point];
          delete node.once[point];
          return action?.();
        },
        ...options,
      });
      nodes.push(node);
      return node;
    },

    async facts(id, tenant = TENANT) {
      const text = `select ${wholeFacts("c")} as facts from waybill.cases c where tenant = $1 and key = $2`;
      return (await site.sql(text, [tenant, JSON.stringify([id])]))[0]?.facts;
    },

    async count(from) {
      return (await site.sql(`select count(*) from ${from}`))[0].count;
    },

    completed: (count = 1, timeoutMs?) =>
      until(
        async () => (await site.count("waybill.processes where state = 'COMPLETED'")) === count,
        timeoutMs,
      ),

    /** The states of the executions of a step's only task. */
    async executions(step) {
      const text = `select e ->> 'state' as state from waybill.tasks, json_array_elements(detail -> 'executions') e where step = $1`;
      return (await site.sql(text, [step])).map(({ state }) => state);
    },
  };

  before(async () => {
    databaseUrl = await (ownUrl ?? freshDatabase)();
    await migrateDatabase(databaseUrl);
    site.database = await Database.open({ databaseUrl });
  });
  after(() => site.database.close());

  beforeEach(async () => {
    nodes = [];
    site.errors = [];
    const tables = [
      ...ROW_TABLES.map(({ name }) => name),
      "cases",
      "index_entries",
      "search_coverage",
      "fact_parts",
      "case_words",
      "part_words",
      "report_entries",
      "case_sort_keys",
      "events",
      "workers",
      "pauses",
      "rate_starts",
      "rate_waiters",
      "releases",
      "bindings",
      "provider_tokens",
      "arrivals",
      "destinations",
      "inbox",
      "polls",
    ];
    await site.sql(`
      ${[...tables, "tenants"].map((table) => `delete from waybill.${table};`).join("")}
      delete from graphile_worker._private_jobs`);
    await site.deploy(JOBS);
  });

  afterEach(async () => {
    await Promise.all(
      nodes.map(async ({ engine, database }) => {
        await engine.stop();
        await database.close();
      }),
    );
    expect(site.errors).to.deep.equal([]);
    expect(await verifyDatabase(site.database)).to.deep.equal([]);
  });
  return site;
}
