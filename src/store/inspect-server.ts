import type pg from "pg";
import { Connection } from "./connection.js";
import { UnusableDatabase } from "./failures.js";
import type { Primary } from "./primary.js";

/**
 * Refuses a database that cannot hold all text, and says whether a pooler in front of it shares its
 * sessions among clients. Until that is known, nothing is set on a session.
 */
export async function inspectServer(primary: Primary): Promise<{ sharesSession: boolean }> {
  return withConnection(primary, async (first) => {
    await checkEncoding(first);
    // A pooler makes up the process id that it announces.
    const { processID } = first as pg.Client & { processID?: number };
    if ((await sessionOf(first)) === processID) return { sharesSession: false };
    return { sharesSession: await withConnection(primary, (it) => shareSessions(first, it)) };
  });
}

async function checkEncoding(connection: pg.Client): Promise<void> {
  const { name, encoding } = await readRow<{ name: string; encoding: string }>(
    connection,
    "select current_database() as name, current_setting('server_encoding') as encoding",
  );
  if (encoding === "UTF8") return;
  throw new UnusableDatabase(
    `The database "${name}" has the encoding ${encoding}, and Waybill needs UTF8. Make one with: ` +
      "createdb --encoding=UTF8 --locale=C --template=template0 --owner=USER NAME. " +
      "If this one has data, move it there with pg_dump and pg_restore.",
  );
}

/** In transaction mode, one client soon meets a second session, or both meet the same. */
async function shareSessions(first: pg.Client, second: pg.Client): Promise<boolean> {
  const sessions = [await sessionOf(first), await sessionOf(second)];
  if (sessions[0] === sessions[1]) return true;
  for (const turn of [1, 0, 0, 1, 1, 0, 0, 1]) {
    if ((await sessionOf(turn === 0 ? first : second)) !== sessions[turn]) return true;
  }
  return false;
}

async function sessionOf(connection: pg.Client): Promise<number> {
  return (await readRow<{ pid: number }>(connection, "select pg_backend_pid() as pid")).pid;
}

async function readRow<Row>(client: pg.Client, text: string): Promise<Row> {
  return (await client.query(text)).rows[0];
}

async function withConnection<Result>(
  primary: Primary,
  work: (connection: pg.Client) => Promise<Result>,
): Promise<Result> {
  const connection: pg.Client = new Connection({ primary, sharesSession: true });
  await connection.connect();
  try {
    return await work(connection);
  } finally {
    await connection.end();
  }
}
