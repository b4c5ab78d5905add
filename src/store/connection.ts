import pg from "pg";
import { ConnectionFailure } from "./failures.js";
import {
  readCorrections,
  type SessionSettings,
  setForSession,
  setForTransaction,
} from "./session-settings.js";

export interface ConnectionOptions extends pg.ClientConfig {
  /** Behind a pooler in transaction mode, each transaction may run in another client's session. */
  readonly sharesSession?: boolean;
  /** Settings that only save time, and so are left out of a shared session. */
  readonly tuning?: SessionSettings;
  /** How long a statement may go unanswered before the connection counts as broken. */
  readonly silenceMs?: number;
}

type Query = string | pg.QueryConfig;

/** Every bigint that Waybill stores is a safe integer. */
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

export const CONNECTION_DEFAULTS: pg.ClientConfig = {
  types,
  application_name: "waybill",
  keepAlive: true,
  connectionTimeoutMillis: 10_000,
};

const BEGINS = /^\s*(begin|start transaction)\b/i;
const CANNOT_BE_IN_TRANSACTION = /^\s*vacuum\b/i;

/**
 * The client under all of Waybill's statements, TypeORM's and Graphile Worker's included. They run
 * with the settings that they need, whatever the defaults are. The driver gives its own errors no
 * code, so here, where the connection's state is known, an outage becomes a `ConnectionFailure`.
 *
 * The methods return `never` only to fit all the overloads of those that they replace.
 */
export class Connection extends pg.Client {
  readonly #options: ConnectionOptions;
  /** What each transaction has to set, in a shared session whose defaults are wrong. */
  #localSettings = "";
  #isBroken = false;

  constructor(options: ConnectionOptions = {}) {
    super({ ...CONNECTION_DEFAULTS, ...options });
    this.#options = options;
    // A broken connection also fails its query, which is where it is dealt with.
    this.on("error", () => {});
  }

  override emit(event: string | symbol, ...details: unknown[]): boolean {
    if (event !== "error") return super.emit(event, ...details);
    this.#isBroken = true;
    return super.emit(event, ConnectionFailure.of(details[0]));
  }

  override connect(callback?: unknown): never {
    return deliver(this.#open(), callback);
  }

  override query(query: unknown, values?: unknown, callback?: unknown): never {
    if (typeof values === "function") return this.query(query, undefined, values);
    const result =
      this.#localSettings && this.getTransactionStatus() === "I"
        ? this.#runWithLocalSettings(query as Query, values)
        : this.#run(query as Query, values);
    return deliver(result, callback);
  }

  /** Settings do not go in the startup message: PgBouncer refuses them, and a URL replaces them. */
  async #open(): Promise<this> {
    try {
      await super.connect();
      const corrections = await readCorrections(this);
      if (this.#options.sharesSession) {
        this.#localSettings = setForTransaction(corrections);
      } else {
        await this.#run(setForSession({ ...corrections, ...this.#options.tuning }));
      }
      return this;
    } catch (error) {
      void this.end();
      throw ConnectionFailure.of(error);
    }
  }

  async #run(query: Query, values?: unknown): Promise<pg.QueryResult> {
    const { silenceMs } = this.#options;
    const timer = silenceMs && setTimeout(() => this.#hangUp(), silenceMs);
    try {
      return await super.query(query, values as unknown[] | undefined);
    } catch (error) {
      throw this.#isBroken ? ConnectionFailure.of(error) : error;
    } finally {
      clearTimeout(timer);
    }
  }

  #hangUp(): void {
    const silence = new Error(`The database has not answered for ${this.#options.silenceMs} ms`);
    this.connection.stream.destroy(silence);
  }

  /** A statement that would be a transaction by itself is put in one that has the settings. */
  async #runWithLocalSettings(query: Query, values: unknown): Promise<pg.QueryResult> {
    const text = typeof query === "string" ? query : query.text;
    if (CANNOT_BE_IN_TRANSACTION.test(text)) return this.#run(query, values);
    // The statements of one message share a transaction, which `begin` then keeps open.
    if (BEGINS.test(text)) return this.#run(`${this.#localSettings} ${text}`);
    try {
      // If this process froze before the commit, it would keep the statement's locks.
      await this.#run(
        `begin; ${this.#localSettings} set local idle_in_transaction_session_timeout = '5s'`,
      );
      const result = await this.#run(query, values);
      await this.#run("commit");
      return result;
    } catch (error) {
      await this.#run("rollback").catch(() => {});
      throw error;
    }
  }
}

/** The driver's methods take a callback, or else give a promise. */
function deliver<Result>(result: Promise<Result>, callback: unknown): never {
  if (!callback) return result as never;
  const settle = callback as (error: unknown, result?: Result) => void;
  return void result.then((value) => settle(null, value), settle) as never;
}
