import { pino } from "pino";
import { Feed } from "../../../src/runtime/feed/feed.js";
import { Database } from "../../../src/store/database.js";

/** One process's view of the feed, which commits events as the write path does. */
export async function openNode(databaseUrl: string, listenUrl = databaseUrl) {
  const database = await Database.open({ databaseUrl });
  const errors: string[] = [];
  const log = pino({ level: "error" }, { write: (line) => errors.push(line) });
  const feed = await Feed.open({ database, listenUrl, log });
  return {
    database,
    feed,
    async commit(...events) {
      const id = await insertEvents(database.pool, ...events);
      feed.committed(id, new Set(events.map((event) => completed(event).kind)));
    },
    async close() {
      await feed.close();
      await database.close();
      if (errors.length > 0) throw new Error(errors.join(""));
    },
  };
}

/** An event may be given as its label alone. */
function completed(event) {
  const given = typeof event === "object" ? event : { label: event };
  const defaults = { tenant: "acme", type: "BOOKING", key: "B1", kind: "TASK_CHANGED" };
  return { ...defaults, process: null, role: null, ...given };
}

/** Commits events without telling any feed. */
export async function insertEvents(client, ...events): Promise<number> {
  const rows = events.map(completed).map(({ label, padding, key, ...event }, index) => {
    return { ...event, n: index + 1, key: JSON.stringify([key]), data: { label, padding } };
  });
  const inserted = await client.query(
    `with batch as (insert into waybill.commits default values returning id),
     event as (
       select *, abs(hashtext(type || key)) as case_id from json_to_recordset($1)
       as (n int, tenant text, type text, key text, kind text, process text, role text, data json)
     ), new_cases as (
       insert into waybill.cases (tenant, id, stamp, version, type, key, facts, ledger)
       select tenant, case_id, 0, 1, type, key, '{}', '{}' from event on conflict do nothing
     ), new_events as (
       insert into waybill.events
         (commit_id, n, tenant, case_id, case_type, kind, version, at, process, role, data)
       select batch.id, n, tenant, case_id, type, kind, 1, 0, process, role, data from batch, event
     ) select id from batch`,
    [JSON.stringify(rows)],
  );
  return inserted.rows[0].id;
}

export function labels(events) {
  return events.map((event) => event.data.label);
}

export async function take(stream, count: number) {
  const events = [];
  while (events.length < count) events.push((await stream.next()).value);
  return events;
}

/** The error with which a promise rejects. */
export function rejection(promise: Promise<unknown>) {
  return promise.then(
    () => Promise.reject(new Error("It was not refused")),
    (error) => error,
  );
}
