import type pg from "pg";
import type { DataSource } from "typeorm";
import type { PostgresDriver } from "typeorm/driver/postgres/PostgresDriver.js";
import { ConnectionPool } from "./connection-pool.js";
import type { ConnectionOptions } from "./connection.js";
import { createDataSource } from "./data-source.js";
import { inspectServer } from "./inspect-server.js";

export interface DatabaseOptions {
  readonly databaseUrl: string;
  /** If false, nothing outlives a transaction. A transaction-mode pooler that is noticed implies it. */
  readonly preparedStatements?: boolean | undefined;
  /** Connections for reads. Writes have their own, so that no query can hold up a commit. */
  readonly poolSize?: number | undefined;
  /** A replica, which reports then read. */
  readonly reportUrl?: string | undefined;
}

/** A pool, or the client of a transaction. */
export type Queryable = Pick<pg.ClientBase, "query">;

export interface Statement {
  readonly name: string;
  readonly text: string;
}

/** One batch is decided while the other commits. */
export const COMMITS_AT_ONCE = 2;

/** Compiling a statement takes longer than any of Waybill's takes to run. */
const NO_JIT = { jit: "off" };

/**
 * A prepared statement keeps its plan while the tables grow, and one that was made when they were
 * small would scan them. The write path only ever wants to look rows up by their keys.
 */
const LOOKUP_PLANS = {
  ...NO_JIT,
  plan_cache_mode: "force_generic_plan",
  max_parallel_workers_per_gather: "0",
  enable_seqscan: "off",
  enable_bitmapscan: "off",
  enable_hashjoin: "off",
  enable_mergejoin: "off",
  enable_memoize: "off",
  enable_sort: "off",
  enable_incremental_sort: "off",
};

export class Database {
  readonly dataSource: DataSource;
  /** The data source's own pool. */
  readonly pool: pg.Pool;
  /** For loads, commits under a lock, the scheduler and heartbeats. */
  readonly writePool: pg.Pool;
  /** Each connection that commits keeps a plan of every commit statement, so few of them do. */
  readonly commitPool: pg.Pool;
  readonly jobPool: pg.Pool;
  /** For reports. It connects only when one is asked for, so nothing else depends on the replica. */
  readonly replicaPool: pg.Pool | undefined;
  readonly preparedStatements: boolean;

  static async open(options: DatabaseOptions): Promise<Database> {
    const { databaseUrl, preparedStatements = true, poolSize = 10 } = options;
    const { sharesSession } = await inspectServer(databaseUrl);
    const connection = {
      connectionString: databaseUrl,
      sharesSession: sharesSession || !preparedStatements,
      tuning: NO_JIT,
    };
    const dataSource = await createDataSource({ ...connection, max: poolSize }).initialize();
    return new Database(dataSource, connection, options.reportUrl);
  }

  private constructor(dataSource: DataSource, connection: ConnectionOptions, reportUrl?: string) {
    this.dataSource = dataSource;
    this.preparedStatements = !connection.sharesSession;
    this.pool = (dataSource.driver as PostgresDriver).master as pg.Pool;
    const writing = {
      ...connection,
      tuning: LOOKUP_PLANS,
      // A new connection has to plan its statements again.
      idleTimeoutMillis: 60_000,
      // A connection whose other end has vanished must not hold its cases for ever.
      silenceMs: 60_000,
    };
    this.writePool = new ConnectionPool({ ...writing, max: 10 });
    this.commitPool = new ConnectionPool({ ...writing, max: COMMITS_AT_ONCE });
    this.jobPool = new ConnectionPool({ ...connection, max: 3 });
    this.replicaPool = reportUrl
      ? new ConnectionPool({ connectionString: reportUrl, sharesSession: true, max: 4 })
      : undefined;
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
    const pools = [this.writePool, this.commitPool, this.jobPool, this.replicaPool ?? []].flat();
    await Promise.all([this.dataSource.destroy(), ...pools.map((pool) => pool.end())]);
  }
}
