import type pg from "pg";
import type { CaseHistory } from "../../authoring/replay/summary.js";
import type { TableLoad } from "../../authoring/replay/recording.js";
import type { CaseAddress, CaseRow, Id, Time } from "../../kernel/rows.js";
import { ROW_TABLES_BY_NAME } from "../cases/row-tables.js";
import type { Queryable } from "../database.js";
import { selectList } from "../entities/columns.js";
import { wholeFacts } from "../facts/fact-sql.js";
import { CASE_FORMAT } from "../formats.js";
import { allOf, type Bind, select } from "../reads/select.js";
import { inTransaction, LIFT_TIMEOUTS } from "../transaction.js";

export interface HistoryFilter {
  readonly tenant: string;
  /** Those that have had an instance of it. */
  readonly process?: string | null | undefined;
  /** Those that began then or later. */
  readonly since?: Time | undefined;
  readonly address?: CaseAddress | undefined;
}

/** A page ends with the case that passes one of these. */
const MOST = { cases: 200, versions: 4000, bytes: 4 * 1024 * 1024 };

const VALUES = {
  events: ["data"],
  tasks: ["input", "result", "detail"],
  dispatches: ["payload", "detail"],
  deliveries: ["payload", "detail"],
};

type Found = CaseRow & { readonly format: number; readonly bytes: number };

export type StoredHistory =
  CaseHistory | { readonly row: CaseRow; readonly unread: "too large" | "newer format" };

function matches({ tenant, process, since, address }: HistoryFilter, bind: Bind): string {
  const conditions = [`c.tenant = ${bind(tenant)}`, "not starts_with(c.type, chr(36))"];
  if (since !== undefined) conditions.push(`c.id >= ${bind(Math.max(0, since) * 1000)}`);
  if (address)
    conditions.push(
      `c.type = ${bind(address.type)} and c.key = ${bind(JSON.stringify(address.key))}`,
    );
  if (typeof process === "string") {
    conditions.push(`exists (
      select from waybill.processes p
      where p.tenant = c.tenant and p.case_id = c.id and p.process = ${bind(process)} offset 0
    )`);
  }
  return allOf(conditions);
}

export async function countHistories(client: Queryable, filter: HistoryFilter): Promise<number> {
  const [row] = await select<{ count: number }>(
    client,
    (bind) => `select count(*)::integer from waybill.cases c where ${matches(filter, bind)}`,
  );
  return row!.count;
}

export function readTableLoads(client: Queryable, tenant: string): Promise<TableLoad[]> {
  return select<TableLoad>(
    client,
    (bind) => `
      select name as "table", version, (extract(epoch from loaded_at) * 1000)::bigint as at
      from waybill.table_versions where tenant = ${bind(tenant)} order by version`,
  );
}

/** The next cases after an id, each whole and as of one moment. Empty at the end. */
export function readHistories(
  pool: pg.Pool,
  filter: HistoryFilter,
  after: Id,
  mostCaseBytes: number,
): Promise<StoredHistory[]> {
  const read = async (client: Queryable) => {
    await client.query(LIFT_TIMEOUTS);
    const found = await findCases(client, filter, after);
    const problemOf = ({ format, bytes }: Found) =>
      format > CASE_FORMAT ? "newer format" : bytes > mostCaseBytes ? "too large" : undefined;
    const ids = found.filter((row) => !problemOf(row)).map(({ id }) => id);
    const lists = new Map(ids.map((id) => [id, emptyLists()]));
    for (const table of Object.keys(emptyLists()) as (keyof Lists)[]) {
      const { rows } = await client.query<{ caseId: Id }>(rowsOf(table), [filter.tenant, ids]);
      for (const row of rows) lists.get(row.caseId)![table].push(row as never);
    }
    return found.map((row): StoredHistory => {
      const unread = problemOf(row);
      return unread ? { row, unread } : { row, ...lists.get(row.id)! };
    });
  };
  return inTransaction(pool, read, "repeatable read");
}

type Lists = ReturnType<typeof emptyLists>;

function emptyLists() {
  return { events: [], processes: [], tasks: [], dispatches: [], deliveries: [] };
}

function findCases(client: Queryable, filter: HistoryFilter, after: Id): Promise<Found[]> {
  const sizes = Object.entries(VALUES).map(([table, columns]) => {
    const bytes = columns.map((column) => `coalesce(octet_length(${column}::text), 0)`).join(" + ");
    return `(select coalesce(sum(100 + ${bytes}), 0) from waybill.${table}
      where tenant = c.tenant and case_id = c.id)`;
  });
  return select<Found>(
    client,
    (bind) => `
      select id, type, key::json, version, format, ${wholeFacts("c")} as facts, ledger, bytes from (
        select *, sum(bytes) over (order by id) - bytes as bytes_before from (
          select c.*, (${sizes.join(" + ")} + octet_length((${wholeFacts("c")})::text))::bigint as bytes from (
            select *, sum(version) over (order by id) - version as versions_before from (
              select * from waybill.cases c where ${matches(filter, bind)} and c.id > ${bind(after)}
              order by c.id limit ${MOST.cases}
            ) c
          ) c where versions_before < ${MOST.versions} offset 0
        ) c
      ) c where bytes_before < ${MOST.bytes} order by id`,
  );
}

function rowsOf(table: keyof Lists): string {
  const [columns, order] =
    table === "events"
      ? [
          `kind, version, at, actor, data,
           process_id as "processId", workflow_id as "workflowId", task_id as "taskId"`,
          "commit_id, n",
        ]
      : [`id, version, live, ${selectList(ROW_TABLES_BY_NAME[table].loaded, "t")}`, "id"];
  return `
    select wanted."caseId", t.* from unnest($2::bigint[]) wanted ("caseId"), lateral (
      select ${columns} from waybill.${table} t
      where tenant = $1 and case_id = wanted."caseId" order by ${order}
    ) t`;
}
