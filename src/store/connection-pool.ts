import pg from "pg";
import { Connection, CONNECTION_DEFAULTS, type ConnectionOptions } from "./connection.js";
import { ConnectionFailure } from "./failures.js";

export type PoolOptions = ConnectionOptions & pg.PoolConfig;

/** A pool of `Connection`s. If it cannot give one in time, that is a `ConnectionFailure`. */
export class ConnectionPool extends pg.Pool {
  constructor(options: PoolOptions) {
    super({ ...CONNECTION_DEFAULTS, ...options, Client: Connection });
    // An idle connection that breaks is replaced. Graphile Worker warns unless both are heard.
    this.on("error", () => {}).on("connect", () => {});
  }

  override connect(): Promise<pg.PoolClient>;
  override connect(callback: Parameters<pg.Pool["connect"]>[0]): void;
  override connect(callback?: Parameters<pg.Pool["connect"]>[0]): Promise<pg.PoolClient> | void {
    // To wait for a pool that has been closed would be to wait for ever.
    const classify = (error: Error) => (this.ending ? error : ConnectionFailure.of(error));
    if (!callback) return super.connect().catch((error: Error) => Promise.reject(classify(error)));
    super.connect((error, client, release) => {
      // Graphile Worker releases its listener twice if that breaks as it shuts down, and does not
      // catch the error that the pool then throws.
      let isReleased = false;
      callback(error && classify(error), client, (broken) => {
        if (!isReleased) release(broken);
        isReleased = true;
      });
    });
  }
}
