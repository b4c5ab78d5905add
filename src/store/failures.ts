import pg from "pg";

/**
 * Whether a query's error says that the database is away or busy, so that the same statement may
 * work later. The classes are connection, rollback, resources, intervention and system errors; the
 * codes are a lock's timeout, an idle transaction's, and a write to a standby.
 */
export function isTransient(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) {
    return /^(08|40|53|57|58|55P03|25P03|25006)/.test(error.code ?? "");
  }
  if (error instanceof AggregateError) return error.errors.some(isTransient);
  if (!(error instanceof Error)) return false;
  // The driver gives its own errors no code.
  return "syscall" in error || /connect|timeout|not queryable/i.test(error.message);
}

/** Whether PostgreSQL itself refused the statement, which has then certainly not committed. */
export function wasRolledBack(error: unknown): boolean {
  return error instanceof pg.DatabaseError && !/^(08|57P|58|XX)/.test(error.code ?? "");
}
