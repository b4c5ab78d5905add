import pg from "pg";
import type { DatabaseHost } from "./connection-hosts.js";
import { ConnectionFailure } from "./failures.js";
import type { Primary, Timeline } from "./primary.js";
import { readServerState } from "./server-state.js";
import {
  readCorrections,
  type SessionSettings,
  setForSession,
  setForTransaction,
} from "./session-settings.js";

export interface ConnectionOptions extends pg.ClientConfig {
  /** In place of `connectionString`. */
  readonly primary?: Primary;
  /** Whether an answer waits until a synchronous standby has all that it shows. */
  readonly confirmsReads?: boolean;
  /** Behind a pooler in transaction mode, each transaction may run in another client's session. */
  readonly sharesSession?: boolean;
  /** Settings that only save time, and so are left out of a shared session. */
  readonly tuning?: SessionSettings;
  /** How long a statement may go unanswered before the connection counts as broken. */
  readonly silenceMs?: number;
}

export interface QueryConfig extends pg.QueryConfig {
  /** Nothing that it reads is shown or acted on before a later commit, which confirms that too. */
  readonly skipsConfirmation?: boolean;
}

type Query = string | QueryConfig;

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
const WRITES = ["INSERT", "UPDATE", "DELETE"];

/** The smallest commit that waits for a standby. One that logs nothing does not wait. */
const CONFIRM = "select pg_logical_emit_message(true, 'waybill', '') - '0/0' as position";
/** A session that is given up keeps waiting on the server, so this is no shorter. */
const CONFIRM_MS = 60_000;
const UNCONFIRMED = "No synchronous standby has confirmed the commit";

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
  #hangUpReason: Error | undefined;
  readonly #host: DatabaseHost | undefined;
  #timeline: Timeline | undefined;

  constructor(options: ConnectionOptions = {}) {
    const host = options.primary?.host;
    super({ ...CONNECTION_DEFAULTS, ...options, ...(host && { connectionString: host.url }) });
    this.#options = options;
    this.#host = host;
    // A broken connection also fails its query, which is where it is dealt with.
    this.on("error", () => {});
    // The driver listens to its socket only from `connect` on, and `hangUp` may come before that.
    this.connection.stream.on("error", () => {});
    // If its wait for the standby is cancelled, PostgreSQL only warns, and reports a success.
    this.on("notice", ({ routine }) => {
      if (routine === "SyncRepWaitForLSN") this.hangUp(new Error(UNCONFIRMED));
    });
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
    const result = this.#runWithSettings(query as Query, values);
    const confirms = this.#options.confirmsReads && !(query as QueryConfig).skipsConfirmation;
    return deliver(confirms ? result.then((it) => this.#confirmed(it)) : result, callback);
  }

  /**
   * Waits until a synchronous standby, if there is one, has every commit that is visible here.
   * PostgreSQL hides a commit while it waits for the standby, but shows it once that wait has been
   * cancelled, or the server has restarted. A failover would then lose what was shown. The log is
   * replicated in order, so a new commit on the same connection confirms all before it.
   */
  async confirm(): Promise<void> {
    const timeline = this.#timeline;
    if (!timeline?.isSynchronous) return;
    const timer = setTimeout(() => this.hangUp(new Error(UNCONFIRMED)), CONFIRM_MS);
    try {
      const { rows } = await this.#runWithSettings(CONFIRM);
      timeline.confirmedUpTo = Math.max(timeline.confirmedUpTo, Number(rows[0].position));
    } catch (error) {
      throw ConnectionFailure.of(error);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Fails whatever is under way, even if its answer has begun to arrive. */
  hangUp(reason: Error): void {
    this.#hangUpReason ??= reason;
    this.connection.stream.destroy(reason);
  }

  /** Says goodbye, and does not wait for a server that may never answer. */
  leave(): void {
    void this.end();
    // Without an error, the driver would never settle a `connect` that is under way.
    this.hangUp(new Error("The connection has been closed"));
  }

  async #confirmed(result: pg.QueryResult): Promise<pg.QueryResult> {
    const hasWritten = WRITES.includes(result.command) && result.rowCount;
    if (!hasWritten && this.getTransactionStatus() === "I") await this.confirm();
    return result;
  }

  #runWithSettings(query: Query, values?: unknown): Promise<pg.QueryResult> {
    return this.#localSettings && this.getTransactionStatus() === "I"
      ? this.#runWithLocalSettings(query, values)
      : this.#run(query, values);
  }

  /** Settings do not go in the startup message: PgBouncer refuses them, and a URL replaces them. */
  async #open(): Promise<this> {
    const { primary } = this.#options;
    try {
      primary?.register(this, this.#host);
      await super.connect();
      const corrections = await readCorrections(this);
      if (this.#options.sharesSession) {
        this.#localSettings = setForTransaction(corrections);
      } else {
        await this.#run(setForSession({ ...corrections, ...this.#options.tuning }));
      }
      this.#timeline = primary?.admit(this, await readServerState(this));
      return this;
    } catch (error) {
      void this.end();
      throw ConnectionFailure.of(error);
    }
  }

  async #run(query: Query, values?: unknown): Promise<pg.QueryResult> {
    const { silenceMs } = this.#options;
    const timer = silenceMs && setTimeout(() => this.#endSilence(), silenceMs);
    try {
      const result = await super.query(query, values as unknown[] | undefined);
      if (this.#hangUpReason) throw this.#hangUpReason;
      return result;
    } catch (error) {
      if (this.#hangUpReason) throw ConnectionFailure.of(this.#hangUpReason);
      throw this.#isBroken ? ConnectionFailure.of(error) : error;
    } finally {
      clearTimeout(timer);
    }
  }

  #endSilence(): void {
    this.hangUp(new Error(`The database has not answered for ${this.#options.silenceMs} ms`));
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
