import pg from "pg";
import type { DataSource } from "typeorm";
import type { PostgresDriver } from "typeorm/driver/postgres/PostgresDriver.js";
import { CONNECTION_DEFAULTS, createDataSource } from "./data-source.js";

export interface DatabaseOptions {
  readonly databaseUrl: string;
  /** False behind a transaction-mode pooler: nothing then outlives a transaction. */
  readonly preparedStatements?: boolean | undefined;
  /** Connections for reads. Writes have their own, so that no query can hold up a commit. */
  readonly poolSize?: number | undefined;
}

/** A pool, or the client of a transaction. */
export type Queryable = Pick<pg.ClientBase, "query">;

export interface Statement {
  readonly name: string;
  readonly text: string;
}

/** Compiling a statement takes longer than any of Waybill's takes to run. */
const NO_JIT = "jit=off";

/**
 * A prepared statement keeps its plan while the tables grow, and one that was made when they were
 * small would scan them. The write path only ever wants to look rows up by their keys.
 */
const LOOKUP_PLANS = [
  NO_JIT,
  "plan_cache_mode=force_generic_plan",
  "max_parallel_workers_per_gather=0",
  ...[
    "enable_seqscan",
    "enable_bitmapscan",
    "enable_hashjoin",
    "enable_mergejoin",
    "enable_memoize",
    "enable_sort",
    "enable_incremental_sort",
  ].map((setting) => `${setting}=off`),
];

export class Database {
  readonly dataSource: DataSource;
  /** The data source's own pool. */
  readonly pool: pg.Pool;
  /** For loads, commits, the scheduler and heartbeats. */
  readonly writePool: pg.Pool;
  readonly jobPool: pg.Pool;
  readonly preparedStatements: boolean;

  static async open(options: DatabaseOptions): Promise<Database> {
    const connection = { ...connectionWith([NO_JIT], options), max: options.poolSize ?? 10 };
    return new Database(await createDataSource(connection).initialize(), options);
  }

  private constructor(dataSource: DataSource, options: DatabaseOptions) {
    this.dataSource = dataSource;
    this.preparedStatements = options.preparedStatements ?? true;
    this.pool = outliveErrors((dataSource.driver as PostgresDriver).master as pg.Pool);
    this.writePool = outliveErrors(
      new pg.Pool({
        ...connectionWith(LOOKUP_PLANS, options),
        max: 12,
        // A new connection has to plan its statements again.
        idleTimeoutMillis: 60_000,
        // A connection whose other end has vanished must not hold its cases for ever.
        query_timeout: 60_000,
      }),
    );
    this.jobPool = outliveErrors(new pg.Pool({ ...connectionWith([NO_JIT], options), max: 3 }));
  }

  /** Runs one of the write path's statements. */
  async run<Row extends pg.QueryResultRow>(
    { name, text }: Statement,
    values: unknown[],
    client: Queryable = this.writePool,
  ): Promise<Row[]> {
    const query = this.preparedStatements ? { name, text, values } : { text, values };
    return (await client.query<Row>(query)).rows;
  }

  async close(): Promise<void> {
    await Promise.all([this.dataSource.destroy(), this.writePool.end(), this.jobPool.end()]);
  }
}

/** A pooler would refuse the settings, or hand them on to other clients. */
function connectionWith(settings: readonly string[], given: DatabaseOptions): pg.PoolConfig {
  const { databaseUrl, preparedStatements = true } = given;
  const options = settings.map((setting) => `-c ${setting}`).join(" ");
  return {
    ...CONNECTION_DEFAULTS,
    connectionString: databaseUrl,
    ...(preparedStatements && { options }),
  };
}

/** A broken connection also fails its query, which is where it is dealt with. */
function outliveErrors(pool: pg.Pool): pg.Pool {
  const ignore = () => {};
  const guarded = new WeakSet<pg.PoolClient>();
  const guard = (client: pg.PoolClient) => {
    if (!guarded.has(client)) guarded.add(client.on("error", ignore));
  };
  return pool.on("error", ignore).on("connect", guard).on("acquire", guard);
}
