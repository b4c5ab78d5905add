import type { Statement } from "../database.js";
import { caseLockKey, releaseLockKey } from "../locks.js";
import { caseWithId, rowNamedBy } from "../look-up.js";
import type { ColumnType } from "./binary-array.js";
import { ROW_TABLES, type RowTable } from "./row-tables.js";

/**
 * One kind of row in a commit. Each of its columns is an array parameter, and `source` is their
 * `unnest`. The first column, `n`, is the place of the row's case in the commit.
 */
export interface Part {
  readonly index: number;
  readonly columns: readonly (readonly [name: string, type: ColumnType])[];
  readonly sql: (source: string) => string;
}

export const PARTS: Part[] = [];

function part(columns: Record<string, ColumnType>, sql: Part["sql"]): Part {
  const made = {
    index: PARTS.length,
    columns: Object.entries({ n: "integer" as const, ...columns }),
    sql,
  };
  PARTS.push(made);
  return made;
}

const WON = "n <> all ((select cases from lost)::integer[])";

/**
 * The conditions of winning. The stamp is compared in the UPDATE's own WHERE, which PostgreSQL
 * tests again on the newest row. A repeated message id breaks a unique index.
 *
 * An early wake is harmless, so `wake_at` is left alone, and with it the case's index entries,
 * while it is at least a quarter of the way to the time that is needed.
 */
export const CASES = part(
  {
    tenant: "text",
    id: "bigint",
    type: "text",
    key: "text",
    version: "integer",
    previous_stamp: "bigint",
    stamp: "bigint",
    release: "integer",
    now: "bigint",
    wake_at: "bigint",
    facts: "text",
    ledger: "json",
  },
  (source) => `
    offered as (select * from ${source}),
    in_force as materialized (
      select t.* from (select distinct tenant from offered where release notnull) r, lateral (
        select tenant, release from waybill.tenants
        where tenant = r.tenant and pg_try_advisory_xact_lock_shared(${releaseLockKey("r.tenant")})
        for share skip locked
      ) t
    ),
    locked as materialized (
      select * from offered where case
        when release isnull or (tenant, release) in (select * from in_force)
        then pg_try_advisory_xact_lock(${caseLockKey("tenant", "type", "key")})
      end
    ),
    created as (
      insert into waybill.cases (tenant, id, type, key, version, stamp, wake_at, facts, ledger)
      select tenant, id, type, key, version, stamp, wake_at, facts::jsonb, ledger
      from locked where previous_stamp isnull
      on conflict do nothing
      returning tenant, type, key
    ),
    advanced as (
      update waybill.cases c set
        version = r.version,
        stamp = r.stamp,
        facts = coalesce(r.facts::jsonb, c.facts),
        ledger = r.ledger,
        wake_at = case
          when c.wake_at between r.now + (r.wake_at - r.now) / 4 and r.wake_at then c.wake_at
          else r.wake_at
        end
      from locked r, lateral (${caseWithId("ctid", "r.tenant", "r.id")}) found
      where r.previous_stamp notnull and c.ctid = found.ctid and c.stamp = r.previous_stamp
      returning r.n
    ),
    lost as materialized (
      select array(
        select n from offered
        where n not in (select * from advanced) and (tenant, type, key) not in (select * from created)
      ) as cases
    )`,
);

const EVENT_COLUMNS = {
  tenant: "text",
  case_id: "bigint",
  case_type: "text",
  stamp: "bigint",
  kind: "text",
  version: "integer",
  at: "bigint",
  actor: "text",
  process_id: "bigint",
  process: "text",
  workflow_id: "bigint",
  role: "text",
  task_id: "bigint",
  data: "json",
} as const;

export const EVENTS = part(EVENT_COLUMNS, (source) => {
  const names = Object.keys(EVENT_COLUMNS).join(", ");
  return `
    batch as (
      insert into waybill.commits select where exists (select from offered where ${WON})
      returning id
    ),
    told as (
      insert into waybill.events (commit_id, n, ${names})
      select (select id from batch), row_number() over (), ${names} from ${source} where ${WON}
    )`;
});

/** Adding jobs sends a NOTIFY, which serialises commits, so it is not called for none. */
export const JOBS = part(
  { identifier: "text", payload: "json" },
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

export const ROW_PARTS = ROW_TABLES.map((table) => ({ table, ...rowParts(table) }));

/** In an update, null stands for "as it was" wherever the column cannot hold null. */
function rowParts({ name: table, columns: own }: RowTable): { insert: Part; update: Part } {
  const columns: Record<string, ColumnType> = {
    tenant: "text",
    case_id: "bigint",
    id: "bigint",
    version: "integer",
    live: "boolean",
    ...Object.fromEntries(own.map(({ name, type }) => [name, type])),
  };
  const names = Object.keys(columns).join(", ");
  const settings = own.map(({ name, nullable }) =>
    nullable ? `${name} = r.${name}` : `${name} = coalesce(r.${name}, t.${name})`,
  );
  return {
    insert: part(
      columns,
      (source) => `
        new_${table} as (
          insert into waybill.${table} (${names}) select ${names} from ${source} where ${WON}
        )`,
    ),
    update: part(
      columns,
      (source) => `
        old_${table} as (
          update waybill.${table} t set version = r.version, live = r.live, ${settings.join(", ")}
          from ${source}, lateral (${rowNamedBy("ctid", table, "r")}) found
          where ${WON} and t.ctid = found.ctid
        )`,
    ),
  };
}

const statements = new Map<number, Statement>();

/** A part costs time even when it has no rows, so there is a statement for each set of parts. */
export function commitStatement(parts: readonly Part[]): Statement {
  const shape = parts.reduce((bits, { index }) => bits | (1 << index), 0);
  let statement = statements.get(shape);
  if (!statement) {
    statement = { name: `waybill_commit_${shape}`, text: commitText(parts) };
    statements.set(shape, statement);
  }
  return statement;
}

function commitText(parts: readonly Part[]): string {
  let parameter = 0;
  const clauses = parts.map(({ columns, sql }) => {
    // In a select list, unlike in FROM, `unnest` does not first copy each array to a store of its own.
    const list = columns.map(([name, type]) => `unnest($${++parameter}::${type}[]) as ${name}`);
    return sql(`(select ${list.join(", ")}) r`);
  });
  return `
    with ${clauses.join(",")}
    select cases as lost, ${parts.includes(EVENTS) ? "(select id from batch)" : "null"} as id
    from lost ${parts.includes(JOBS) ? ", jobs" : ""}`;
}
