import type { TableName } from "../../kernel/outcome.js";
import { caseLockKey, releaseLockKey } from "../locks.js";
import { caseWithId, rowNamedBy } from "../look-up.js";
import type { ColumnType } from "./record-array.js";
import { ROW_TABLES, type RowTable, TASKS } from "./row-tables.js";

type Columns = Readonly<Record<string, ColumnType>>;

/**
 * One kind of record in a commit, and the clause that writes it. The records are one parameter: an
 * array of a composite type that the migrations declare, with these columns' types in this order.
 */
export interface Part {
  readonly index: number;
  readonly recordType: string;
  readonly columns: Columns;
  /** `source` gives the records as `r`. `parts` are all those of the statement. */
  readonly sql: (source: string, parts: readonly Part[]) => string;
}

export const PARTS: Part[] = [];

function part(recordType: string, columns: Columns, sql: Part["sql"]): Part {
  const made = { index: PARTS.length, recordType, columns, sql };
  PARTS.push(made);
  return made;
}

/** Every record of a case's write carries its new stamp. `won` has null if all writes have won. */
const WON = "coalesce(r.stamp = any ((select stamps from won)::bigint[]), true)";

/** The tenants with a write that dispatches. */
export const TENANTS = part(
  "tenant_record",
  { tenant: "text" },
  (source) => `
    in_force as materialized (
      select t.* from ${source}, lateral (
        select tenant, release from waybill.tenants
        where tenant = r.tenant and pg_try_advisory_xact_lock_shared(${releaseLockKey("r.tenant")})
        for share skip locked
      ) t
    )`,
);

const CASE_COLUMNS: Columns = {
  stamp: "bigint",
  previous_stamp: "bigint",
  id: "bigint",
  now: "bigint",
  wake_at: "bigint",
  version: "integer",
  release: "integer",
  tenant: "text",
  type: "text",
  key: "text",
  facts: "text",
  ledger: "json",
};

/** The case's lock, which is tried only if the release that it dispatched by is still in force. */
function isLocked(parts: readonly Part[]): string {
  const lock = `pg_try_advisory_xact_lock(${caseLockKey("r.tenant", "r.type", "r.key")})`;
  if (!parts.includes(TENANTS)) return lock;
  return `case when r.release isnull or (r.tenant, r.release) in (table in_force) then ${lock} end`;
}

export const NEW_CASES = part(
  "case_record",
  CASE_COLUMNS,
  (source, parts) => `
    new_cases as (
      insert into waybill.cases (tenant, id, type, key, version, stamp, wake_at, facts, ledger)
      select tenant, id, type, key, version, stamp, wake_at, facts::jsonb, ledger
      from ${source} where ${isLocked(parts)}
      on conflict do nothing
      returning stamp
    )`,
);

/**
 * The stamp is compared in the UPDATE's own WHERE, which PostgreSQL tests again on the newest row.
 *
 * An early wake is harmless, so `wake_at` is left alone, and with it the case's index entries,
 * while it is at least a quarter of the way to the time that is needed.
 */
export const OLD_CASES = part(
  "case_record",
  CASE_COLUMNS,
  (source, parts) => `
    old_cases as (
      update waybill.cases c set
        version = r.version,
        stamp = r.stamp,
        facts = coalesce(r.facts::jsonb, c.facts),
        ledger = r.ledger,
        wake_at = case
          when c.wake_at between r.now + (r.wake_at - r.now) / 4 and r.wake_at then c.wake_at
          else r.wake_at
        end
      from ${source}
      where ${isLocked(parts)} and c.ctid = (${caseWithId("ctid", "r.tenant", "r.id")})
        and c.stamp = r.previous_stamp
      returning r.stamp
    )`,
);

const EVENT_COLUMNS: Columns = {
  case_stamp: "bigint",
  case_id: "bigint",
  at: "bigint",
  process_id: "bigint",
  workflow_id: "bigint",
  task_id: "bigint",
  n: "integer",
  version: "integer",
  tenant: "text",
  case_type: "text",
  kind: "text",
  actor: "text",
  process: "text",
  role: "text",
  data: "json",
};

export const EVENTS = part("event_record", { stamp: "bigint", ...EVENT_COLUMNS }, (source) => {
  const names = Object.keys(EVENT_COLUMNS).join(", ");
  return `
    batch as (
      insert into waybill.commits select from won where stamps is distinct from '{}' returning id
    ),
    told as (
      insert into waybill.events (commit_id, ${names})
      select (select id from batch), ${names} from ${source} where ${WON}
    )`;
});

/** Adding jobs sends a NOTIFY, which serialises commits, so it is not called for none. */
export const JOBS = part(
  "job_record",
  { stamp: "bigint", identifier: "text", payload: "json" },
  (source) => `
    jobs as (
      select count(*) from (
        select array_agg(${jobSpec("identifier", "payload")}) as specs from ${source} where ${WON}
        having count(*) > 0
      ) wanted, graphile_worker.add_jobs(specs)
    )`,
);

/** With no key, which can drop a job in a race, and no named queue, which is slow. */
export function jobSpec(identifier: string, payload: string): string {
  return `(${identifier}, ${payload}, null, null, null, null, null, null)::graphile_worker.job_spec`;
}

function columnsOf({ columns }: RowTable): Columns {
  return {
    case_id: "bigint",
    id: "bigint",
    version: "integer",
    live: "boolean",
    tenant: "text",
    ...Object.fromEntries(columns.map(({ name, type }) => [name, type])),
  };
}

/** A repeated message id breaks a unique index, and with it the statement. */
function insertion(table: string, columns: Columns): Part {
  const names = Object.keys(columns).join(", ");
  return part(
    `${table}_record`,
    { stamp: "bigint", ...columns },
    (source) => `
      new_${table} as (
        insert into waybill.${table} (${names}) select ${names} from ${source} where ${WON}
      )`,
  );
}

function update(table: string, columns: Columns, settings: string[], isNamed: string): Part {
  return part(
    `${table}_record`,
    { stamp: "bigint", ...columns },
    (source) => `
      old_${table} as (
        update only waybill.${table} t set version = r.version, live = r.live, ${settings.join(", ")}
        from ${source} where ${WON} and ${isNamed}
      )`,
  );
}

export interface RowParts {
  readonly table: RowTable;
  readonly insert: Part;
  /** Null stands for "as it was" wherever the column cannot hold null. */
  readonly update: Part;
}

export const ROW_PARTS = Object.fromEntries(
  ROW_TABLES.map((table) => {
    const settings = table.columns.map(({ name, nullable }) =>
      nullable ? `${name} = r.${name}` : `${name} = coalesce(r.${name}, t.${name})`,
    );
    const isNamed = `t.ctid = (${rowNamedBy("ctid", table.name, "r")})`;
    const insert = insertion(table.name, columnsOf(table));
    return [
      table.name,
      { table, insert, update: update(table.name, columnsOf(table), settings, isNamed) },
    ];
  }),
) as Readonly<Record<TableName, RowParts>>;

const SEAT_COLUMNS: Columns = { ...columnsOf(TASKS), seat: "bigint" };
const IS_SEAT = `t.ctid = (
  select ctid from waybill.seats where (tenant, case_id, seat) = (r.tenant, r.case_id, r.seat)
)`;

export const SEAT_PARTS = {
  insert: insertion("seats", SEAT_COLUMNS),
  update: update(
    "seats",
    SEAT_COLUMNS,
    ["id", ...TASKS.columns.map(({ name }) => name)].map((name) => `${name} = r.${name}`),
    IS_SEAT,
  ),
  delete: part(
    "vacancy_record",
    { stamp: "bigint", case_id: "bigint", seat: "bigint", tenant: "text" },
    (source) =>
      `vacated as (delete from waybill.seats t using ${source} where ${WON} and ${IS_SEAT})`,
  ),
};
