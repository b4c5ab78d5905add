import type pg from "pg";
import type { Time } from "../../kernel/rows.js";

interface JobHooks {
  /** Calls `take` with the time before which it is to look for no job. */
  readonly takeJobs: (take: (from: Time) => Promise<TakenJobs>) => Promise<TakenJobs>;
  readonly isStopping: () => boolean;
}

type TakenJobs = pg.QueryResult<{ run_at: Date }>;

/** In the statement that takes jobs. Waybill gives no job a priority. */
const IS_DUE = "and run_at <= now()";

/** The table is mostly empty when it is analysed, so its joins would be planned as scans. */
const JOINS = [
  ["where jobs.id = j.id", "where jobs.id = j.id and jobs.id = any (array(select id from j))"],
  ["using unnest($1::bigint[]) n(n)\nwhere id = n", "where id = any ($1::bigint[])"],
] as const;

/**
 * The pool that Graphile Worker is given. Its statements that take and complete jobs would pass all
 * the jobs since a snapshot was taken, and it has no option for that. So they get tighter conditions
 * here. Its version is pinned for this, and a test fails if one of them is worded differently.
 */
export function jobConnections(pool: pg.Pool, { takeJobs, isStopping }: JobHooks): pg.Pool {
  function query(client: pg.PoolClient, given: string | pg.QueryConfig, values?: unknown[]) {
    if (typeof given === "string") return client.query(given, values);
    const text = JOINS.reduce((it, [join, lookUp]) => it.replace(join, () => lookUp), given.text);
    if (!text.includes(IS_DUE)) return client.query({ ...given, text }, values);
    const { values: own = [] } = given;
    const bounded = `${IS_DUE} and priority = 0 and run_at >= $${own.length + 1}`;
    const taking = { ...given, text: text.replace(IS_DUE, () => bounded) };
    return takeJobs((from) => client.query({ ...taking, values: [...own, new Date(from)] }));
  }

  /**
   * As it stops, Graphile Worker gives back its unstarted jobs, and a failure of that is a rejection
   * that nothing handles. So from then on a statement that fails, or gets no connection, finds no
   * rows. Its jobs stay locked only until the pool is replaced or its worker is removed.
   */
  function ignoreIfStopping(error: unknown) {
    if (!isStopping()) throw error;
    return { rows: [] };
  }

  async function connect() {
    try {
      const client = await pool.connect();
      return {
        query: (given: string | pg.QueryConfig, values?: unknown[]) =>
          query(client, given, values).catch(ignoreIfStopping),
        release: () => client.release(),
      };
    } catch (error) {
      const noRows = ignoreIfStopping(error);
      return { query: () => noRows, release() {} };
    }
  }

  // It gives a callback only for the connection that listens.
  const either = (callback?: Parameters<pg.Pool["connect"]>[0]) =>
    callback ? pool.connect(callback) : connect();
  return { connect: either } as pg.Pool;
}
