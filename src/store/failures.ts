import pg from "pg";
import { QueryFailedError } from "typeorm";

/** No connection could be had, or the one in use broke or fell silent. */
export class ConnectionFailure extends Error {
  /** That of the socket, of TLS or of PostgreSQL, if the cause has one. */
  readonly code: string | undefined;

  static of(cause: unknown): ConnectionFailure {
    return cause instanceof ConnectionFailure ? cause : new ConnectionFailure(cause as Error);
  }

  constructor(cause: NodeJS.ErrnoException) {
    // When every address of a host refuses, the error has a code and no message.
    super(cause.message || cause.code, { cause });
    this.code = cause.code;
  }
}

/**
 * Whether a query's error says that the database is away or busy, so that the same statement may
 * work later. The classes are connection, rollback, resources, intervention and system errors; the
 * codes are a lock's timeout, an idle transaction's, and a write to a standby.
 */
export function isTransient(error: unknown): boolean {
  if (error instanceof QueryFailedError) return isTransient(error.driverError);
  if (!(error instanceof pg.DatabaseError)) return error instanceof ConnectionFailure;
  // PgBouncer gives this code to all its troubles. PostgreSQL, which names the routine that
  // objects, gives it to a statement with the wrong number of parameters.
  if (error.code === "08P01") return error.routine === undefined;
  return /^(08|40|53|57|58|55P03|25P03|25006)/.test(error.code ?? "");
}

/** Whether PostgreSQL itself refused the statement, which has then certainly not committed. */
export function wasRolledBack(error: unknown): boolean {
  return error instanceof pg.DatabaseError && !/^(08|57P|58|XX)/.test(error.code ?? "");
}

/** A unique index refused the statement, as when another case already holds a message's id. */
export function isRepeatedKey(error: unknown): boolean {
  return error instanceof pg.DatabaseError && error.code === "23505";
}

/** The database answers, but this build must not use it. The message says what to do. */
export class UnusableDatabase extends Error {}

/** Whether the statement was cancelled, as it is when it passes `statement_timeout`. */
export function wasCancelled(error: unknown): boolean {
  return error instanceof pg.DatabaseError && error.code === "57014";
}
