import type pg from "pg";

/**
 * Runs `work` in a transaction that gives up on a lock after 8 s, and that PostgreSQL ends if this
 * process falls silent for 5 s, so that a frozen process blocks nobody for long.
 */
export async function inTransaction<Result>(
  pool: pg.Pool,
  work: (client: pg.PoolClient) => Promise<Result>,
  isolation: "read committed" | "repeatable read" = "read committed",
): Promise<Result> {
  const client = await pool.connect();
  let broken = false;
  try {
    await client.query(`
      begin isolation level ${isolation};
      set local lock_timeout = '8s';
      set local idle_in_transaction_session_timeout = '5s'`);
    const result = await work(client);
    await client.query("commit");
    return result;
  } catch (error) {
    await client.query("rollback").catch(() => (broken = true));
    throw error;
  } finally {
    client.release(broken);
  }
}

/** For a transaction on a large case, whose statements and whose pauses can take many seconds. */
export const LIFT_TIMEOUTS = `
  set local statement_timeout = 0;
  set local idle_in_transaction_session_timeout = '60s'`;
