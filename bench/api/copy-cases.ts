import pg from "pg";

const TABLES = ["cases", "processes", "workflows", "tasks", "dispatches"];
const DAY_IN_IDS = 86_400_000_000;
export const CUSTOMERS = 1000;

/**
 * Stores `count` copies of a finished case, spread over the day after it. Running that many
 * would take minutes and measure nothing about reads. The copies have no events.
 */
export async function copyCase(databaseUrl: string, key: string, count: number) {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  const rowsOf = async (text, values?) => (await client.query(text, values)).rows;
  const [{ id }] = await rowsOf("select id from waybill.cases where key = $1", [
    JSON.stringify([key]),
  ]);
  const moved = (column) => `${column} + n * ${Math.floor(DAY_IN_IDS / count)}::bigint`;
  const changed = {
    ...Object.fromEntries(
      ["id", "case_id", "process_id", "workflow_id"].map((it) => [it, moved(it)]),
    ),
    started_at: `(${moved("id")}) / 1000`,
    key: `'["C' || n || '"]'`,
    facts: `facts || jsonb_build_object('no', 'C' || n, 'customer', 'customer' || n % ${CUSTOMERS})`,
  };
  for (const table of TABLES) {
    const columns = await rowsOf(
      "select column_name as name from information_schema.columns where (table_schema, table_name) = ('waybill', $1)",
      [table],
    );
    await client.query(`
      insert into waybill.${table} (${columns.map(({ name }) => name).join()})
      select ${columns.map(({ name }) => changed[name] ?? name).join()}
      from generate_series(1, ${count}) n, waybill.${table} original
      where ${table === "cases" ? "id" : "case_id"} = ${id} order by n`);
    await client.query(`vacuum analyze waybill.${table}`);
  }
  await client.query("checkpoint");
  await client.end();
}
