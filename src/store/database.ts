import type pg from "pg";
import type { DataSource } from "typeorm";
import type { PostgresDriver } from "typeorm/driver/postgres/PostgresDriver.js";
import { ConnectionPool } from "./connection-pool.js";
import type { ConnectionOptions, QueryConfig } from "./connection.js";
import { createDataSource } from "./data-source.js";
import { inspectServer } from "./inspect-server.js";
import { Primary } from "./primary.js";

export interface DatabaseOptions {
  /** It may list a primary and its standbys. */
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
  /** What it reads may reach a caller with no later commit. See `Connection.confirm`. */
  readonly isShown?: boolean;
}

/** One batch is decided while the others commit. With only two, Node often waits for both. */
export const COMMITS_AT_ONCE = 3;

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
  readonly primary: Primary;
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
  /** By their URLs. */
  private readonly primaries: Map<string, Primary>;

  static async open(options: DatabaseOptions): Promise<Database> {
    const { databaseUrl, preparedStatements = true, poolSize = 10 } = options;
    const primary = new Primary(databaseUrl);
    try {
      await primary.find();
      const sharesSession = (await inspectServer(primary)).sharesSession || !preparedStatements;
      primary.isBehindPooler = sharesSession;
      const connection = { primary, sharesSession, tuning: NO_JIT, confirmsReads: true };
      const dataSource = await createDataSource({ ...connection, max: poolSize }).initialize();
      return new Database(dataSource, connection, options);
    } catch (error) {
      primary.close();
      throw error;
    }
  }

  private constructor(
    dataSource: DataSource,
    connection: ConnectionOptions & { primary: Primary },
    { databaseUrl, reportUrl }: DatabaseOptions,
  ) {
    this.primary = connection.primary;
    this.primaries = new Map([[databaseUrl, this.primary]]);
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
    this.writePool = new ConnectionPool({ ...writing, max: 9 });
    this.commitPool = new ConnectionPool({ ...writing, max: COMMITS_AT_ONCE });
    this.jobPool = new ConnectionPool({
      ...connection,
      tuning: LOOKUP_PLANS,
      confirmsReads: false,
      max: 3,
    });
    this.replicaPool = reportUrl
      ? new ConnectionPool({ connectionString: reportUrl, sharesSession: true, max: 4 })
      : undefined;
  }

  /** The same primary by another address, such as one that goes past a pooler. */
  primaryAt(url: string): Primary {
    const primary = this.primaries.get(url) ?? new Primary(url);
    this.primaries.set(url, primary);
    return primary;
  }

  /** Runs one of the write path's statements. */
  async run<Row extends pg.QueryResultRow>(
    { name, text, isShown }: Statement,
    values: unknown[],
    client: Queryable = this.writePool,
  ): Promise<Row[]> {
    const skipsConfirmation = !isShown;
    const query: QueryConfig = this.preparedStatements
      ? { name, text, values, skipsConfirmation }
      : { text, values, skipsConfirmation };
    return (await client.query<Row>(query)).rows;
  }

  async close(): Promise<void> {
    const pools = [this.writePool, this.commitPool, this.jobPool, this.replicaPool ?? []].flat();
    await Promise.all([this.dataSource.destroy(), ...pools.map((pool) => pool.end())]);
    for (const primary of this.primaries.values()) primary.close();
  }
}
