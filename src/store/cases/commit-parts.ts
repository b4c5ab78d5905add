import type { TableName } from "../../kernel/outcome.js";
import { CaseEntity, EventEntity } from "../entities/case.js";
import { type EntityColumn, columnsOf } from "../entities/columns.js";
import { FactPartEntity } from "../entities/fact-part.js";
import { IndexEntryEntity } from "../entities/index-entry.js";
import { RowEntity } from "../entities/row.js";
import { caseLockKey, releaseLockKey } from "../locks.js";
import { caseWithId, exactly, rowNamedBy } from "../look-up.js";
import { type RecordType, recordType } from "./record-type.js";
import { ROW_TABLES, type RowTable } from "./row-tables.js";

/** One kind of record in a commit, and the clause that writes it. It may be given no records. */
export interface Part<Property extends string = string> {
  readonly index: number;
  readonly record: RecordType<Property>;
  /** `records` is the SQL of their array. `parts` are all those of the statement. */
  readonly sql: (records: string, parts: readonly Part[]) => string;
}

export const PARTS: Part[] = [];

function part<Property extends string>(record: RecordType<Property>, sql: Part["sql"]) {
  const made: Part<Property> = { index: PARTS.length, record, sql };
  PARTS.push(made);
  return made;
}

function fieldsOf<Property extends string>(
  columns: readonly EntityColumn[],
): Record<Property, string> {
  const fields = Object.fromEntries(columns.map(({ property, type }) => [property, type]));
  return fields as Record<Property, string>;
}

function namesOf(columns: readonly EntityColumn[]): string {
  return columns.map(({ name }) => name).join(", ");
}

/**
 * Sets the row `t` from the record `r`. Null stands for "as it was" wherever the column cannot hold
 * null. Only the columns that this build knows are named, so those of a later build are kept.
 */
function assignmentsOf(columns: readonly EntityColumn[]): string {
  return columns
    .filter(({ isUpdated }) => isUpdated)
    .map(
      ({ name, nullable }) =>
        `${name} = ${nullable ? `r.${name}` : `coalesce(r.${name}, t.${name})`}`,
    )
    .join(", ");
}

/** Every record of a case's write carries its new stamp. `won` has null if all writes have won. */
const WON = "coalesce(r.stamp = any ((select stamps from won)::bigint[]), true)";

/** The tenants with a write that dispatches, or that has read a table. */
export const TENANTS = part(
  recordType("tenant", { tenant: "text" }),
  (records) => `
    in_force as materialized (
      select t.* from unnest(${records}) r, lateral (
        select tenant, release, tables_stamp from waybill.tenants
        where tenant = r.tenant and pg_try_advisory_xact_lock_shared(${releaseLockKey("r.tenant")})
        for share skip locked
      ) t
    )`,
);

const CASE_COLUMNS = columnsOf(CaseEntity);
const CASE_RECORD = recordType("case", {
  previousStamp: "bigint",
  now: "bigint",
  release: "integer",
  tablesStamp: "bigint",
  ...fieldsOf<keyof CaseEntity>(CASE_COLUMNS),
});

/** The case's lock, which is tried only if the release and the tables that it used are in force. */
function isLocked(parts: readonly Part[]): string {
  const lock = `pg_try_advisory_xact_lock(${caseLockKey("r.tenant", "r.type", "r.key")})`;
  if (!parts.includes(TENANTS)) return lock;
  const isInForce = (column: string) =>
    `(r.${column} isnull or (r.tenant, r.${column}) in (select tenant, ${column} from in_force))`;
  return `case when ${isInForce("release")} and ${isInForce("tables_stamp")} then ${lock} end`;
}

export const NEW_CASES = part(
  CASE_RECORD,
  (records, parts) => `
    new_cases as (
      insert into waybill.cases (${namesOf(CASE_COLUMNS)})
      select ${namesOf(CASE_COLUMNS)}
      from unnest(${records}) r where ${isLocked(parts)}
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
  CASE_RECORD,
  (records, parts) => `
    old_cases as (
      update waybill.cases t set
        ${assignmentsOf(CASE_COLUMNS.filter(({ name }) => name !== "wake_at"))},
        wake_at = case
          when t.wake_at between r.now + (r.wake_at - r.now) / 4 and r.wake_at then t.wake_at
          else r.wake_at
        end
      from unnest(${records}) r
      where ${isLocked(parts)} and t.ctid = (${caseWithId("ctid", "r.tenant", "r.id")})
        and t.stamp = r.previous_stamp
      returning r.stamp
    )`,
);

const EVENT_COLUMNS = columnsOf(EventEntity).filter(({ name }) => name !== "commit_id");

export const EVENTS = part(
  recordType("event", {
    stamp: "bigint",
    ...fieldsOf<Exclude<keyof EventEntity, "commitId">>(EVENT_COLUMNS),
  }),
  (records) => `
    batch as (
      insert into waybill.commits
      select from won where stamps is distinct from '{}' and cardinality(${records}) > 0
      returning id
    ),
    told as (
      insert into waybill.events (commit_id, ${namesOf(EVENT_COLUMNS)})
      select (select id from batch), ${namesOf(EVENT_COLUMNS)} from unnest(${records}) r where ${WON}
    )`,
);

/** Adding jobs sends a NOTIFY, which serialises commits, so it is not called for none. */
export const JOBS = part(
  recordType("job", { stamp: "bigint", identifier: "text", payload: "json" }),
  (records) => `
    jobs as (
      select count(*) from (
        select array_agg(${jobSpec("identifier", "payload")}) as specs from unnest(${records}) r where ${WON}
        having count(*) > 0
      ) wanted, graphile_worker.add_jobs(specs)
    )`,
);

/** With no key, which can drop a job in a race, and no named queue, which is slow. */
export function jobSpec(identifier: string, payload: string): string {
  return `(${identifier}, ${payload}, null, null, null, null, null, null)::graphile_worker.job_spec`;
}

const ENTRY_COLUMNS = columnsOf(IndexEntryEntity);
const ENTRY_RECORD = recordType("entry", {
  stamp: "bigint",
  ...fieldsOf<keyof IndexEntryEntity>(ENTRY_COLUMNS),
});

export const NEW_ENTRIES = part(
  ENTRY_RECORD,
  (records) => `
    new_entries as (
      insert into waybill.index_entries (${namesOf(ENTRY_COLUMNS)})
      select ${namesOf(ENTRY_COLUMNS)} from unnest(${records}) r where ${WON}
      on conflict do nothing
    )`,
);

export const OLD_ENTRIES = part(
  ENTRY_RECORD,
  (records) => `
    old_entries as (
      delete from waybill.index_entries where ctid = any (array(
        select e.ctid from unnest(${records}) r, lateral (
          select ctid from waybill.index_entries
          where (${namesOf(ENTRY_COLUMNS)}) = (r.tenant, r.type, r.name, r.value, r.case_id) offset 0
        ) e
        where ${WON}
      ))
    )`,
);

const FACT_PART_COLUMNS = columnsOf(FactPartEntity);

export const NEW_FACT_PARTS = part(
  recordType("fact_part", {
    stamp: "bigint",
    ...fieldsOf<keyof FactPartEntity>(FACT_PART_COLUMNS),
  }),
  (records) => `
    new_fact_parts as (
      insert into waybill.fact_parts (${namesOf(FACT_PART_COLUMNS)})
      select ${namesOf(FACT_PART_COLUMNS)} from unnest(${records}) r where ${WON}
      on conflict (tenant, case_id, fact, position) do update set (until, depth, shared, version, bytes, facts)
        = (excluded.until, excluded.depth, excluded.shared, excluded.version, excluded.bytes, excluded.facts)
    )`,
);

export const OLD_FACT_PARTS = part(
  recordType("old_fact_part", {
    stamp: "bigint",
    tenant: "text",
    caseId: "bigint",
    fact: "text",
    position: "bigint",
  }),
  (records) => `
    old_fact_parts as (
      delete from waybill.fact_parts where ctid = any (array(
        select p.ctid from unnest(${records}) r, lateral (
          select ctid from waybill.fact_parts
          where (tenant, case_id, fact) = (r.tenant, r.case_id, r.fact)
            and ${exactly("position", "r.position")}
        ) p
        where ${WON}
      ))
    )`,
);

export interface RowParts {
  readonly insert: Part;
  readonly update: Part;
}

/** A record has the stamp, the columns of `RowEntity`, and then those of its own table. */
function rowParts({ name, written }: RowTable): RowParts {
  const columns = [...columnsOf(RowEntity), ...written];
  const record = recordType(name, { stamp: "bigint", ...fieldsOf(columns) });
  // A repeated message id breaks a unique index, and with it the statement.
  const insert: Part["sql"] = (records) => `
    new_${name} as (
      insert into waybill.${name} (${namesOf(columns)})
      select ${namesOf(columns)} from unnest(${records}) r where ${WON}
    )`;
  const update: Part["sql"] = (records) => `
    old_${name} as (
      update waybill.${name} t set ${assignmentsOf(columns)}
      from unnest(${records}) r where ${WON} and t.ctid = (${rowNamedBy("ctid", name, "r")})
    )`;
  return { insert: part(record, insert), update: part(record, update) };
}

export const ROW_PARTS = Object.fromEntries(
  ROW_TABLES.map((table) => [table.name, rowParts(table)]),
) as Readonly<Record<TableName, RowParts>>;
