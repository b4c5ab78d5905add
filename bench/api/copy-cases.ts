import pg from "pg";

const TABLES = ["cases", "processes", "workflows", "tasks", "dispatches", "deliveries", "alerts"];
const IDS = ["id", "case_id", "process_id", "workflow_id", "task_id"];
const MINUTE_IN_IDS = 60_000_000;

/** Events outnumber all other rows together, so only this share of the copies gets them. */
export const SHARE_WITH_EVENTS = 1 / 20;

/**
 * Stores `times` copies, finished unless `live`, of each case whose key begins with `prefix`, a minute apart. To
 * run so many would take long, and measure nothing about reads. `M7` gives `M7-1`, `M7-2`…
 */
export async function copyCases(
  databaseUrl: string,
  prefix: string,
  times: number,
  { live = false } = {},
) {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  const rowsOf = async (text, values?) => (await client.query(text, values)).rows;
  await client.query(`
    set synchronous_commit = off;
    -- No trigger is to queue the copied deliveries, which are stored as sent.
    set session_replication_role = replica;
    set gin_pending_list_limit = '64MB';
    create temporary table model as select id from waybill.cases where key like '["${prefix}%'`);

  const moved = (column) => `${column} + copy * ${MINUTE_IN_IDS}::bigint`;
  const movedIds = Object.fromEntries(IDS.map((column) => [column, moved(column)]));

  async function copy(table, count, changed) {
    const columns = await rowsOf(
      `select column_name as name from information_schema.columns
       where (table_schema, table_name, is_identity) = ('waybill', $1, 'NO')`,
      [table],
    );
    await client.query(`
      -- Naming the copy in the lateral makes the rows come in the order of their ids, with no sort.
      with original as materialized (
        select * from waybill.${table} where ${table === "cases" ? "id" : "case_id"} in (table model)
        order by ${table === "events" ? "commit_id, n" : "id"}
      )
      insert into waybill.${table} (${columns.map(({ name }) => name).join()})
      select ${columns.map(({ name }) => changed[name] ?? movedIds[name] ?? name).join()}
      from generate_series(1, ${count}) copy, lateral (select *, copy as _ from original offset 0) o`);
  }

  for (const table of TABLES) {
    await copy(table, times, {
      key: `'["' || (key::json ->> 0) || '-' || copy || '"]'`,
      facts: `facts || jsonb_build_object('no', (facts ->> 'no') || '-' || copy)`,
      started_at: `(${moved("id")}) / 1000`,
      resolved_at: `(${moved("id")}) / 1000`,
      wake_at: "null",
      live: live ? "live" : "false",
      ...(table === "deliveries" && { state: "'SENT'" }),
    });
  }

  // The copies' commits get ids far above those in use, and their places from the real sequencer.
  const commitId = "commit_id + copy * 1000000000::bigint";
  await copy("events", Math.ceil(times * SHARE_WITH_EVENTS), { commit_id: commitId });
  await client.query(`
    insert into waybill.commits (id) overriding system value
    select distinct commit_id from waybill.events where commit_id > 1000000000;
    -- The sequencer would pass over later commits with lower ids.
    select setval(pg_get_serial_sequence('waybill.commits', 'id'), max(id)) from waybill.commits`);
  await client.query("select waybill.sequence_commits()");

  await client.query("vacuum analyze");
  await client.query("checkpoint");
  await client.end();
}
