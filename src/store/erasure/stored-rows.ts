import { holdsOwnWords } from "../../kernel/erasure/erase-in.js";
import type { Id } from "../../kernel/rows.js";
import { FRAMES_ERA, ROW_TABLES } from "../cases/row-tables.js";
import type { Queryable } from "../database.js";
import { EventEntity } from "../entities/case.js";
import { type EntityColumn, columnsOf, selectList } from "../entities/columns.js";
import { RowEntity } from "../entities/row.js";
import { mostBytesOf } from "../stored-size.js";

/** A table that has rows of cases, with the columns that can hold a user's text. */
export interface ErasableTable {
  readonly name: (typeof ROW_TABLES)[number]["name"] | "events";
  readonly columns: readonly EntityColumn[];
  readonly erasable: readonly EntityColumn[];
}

/** A row by its columns' properties, and where it lies. That holds while its case is locked. */
export type LocatedRow = Record<string, unknown> & { readonly location: string };

export const ERASABLE_TABLES: readonly ErasableTable[] = [
  ...ROW_TABLES.map(({ name, written }) =>
    erasableTable(name, [...columnsOf(RowEntity), ...written]),
  ),
  erasableTable("events", columnsOf(EventEntity)),
];

function erasableTable(
  name: ErasableTable["name"],
  columns: readonly EntityColumn[],
): ErasableTable {
  const erasable = columns.filter(
    ({ property, type }) =>
      ["text", "json", "jsonb"].includes(type) && property !== "tenant" && !holdsOwnWords(property),
  );
  return { name, columns, erasable };
}

const BATCH = { bytes: 8 * 1024 * 1024, rows: 2000 };

/** All the rows that a locked case has in a table, a few megabytes at a time. */
export async function* readStoredRows(
  client: Queryable,
  { name, columns, erasable }: ErasableTable,
  tenant: string,
  caseId: Id,
): AsyncGenerator<LocatedRow[]> {
  const bytes = erasable.map((column) => mostBytesOf(column.name)).join(" + ");
  await client.query(
    `declare batches cursor for
     select array_agg(ctid)::text as locations from (
       select ctid, sum(greatest(${bytes}, ${Math.ceil(BATCH.bytes / BATCH.rows)}))
         over (rows unbounded preceding)::bigint / ${BATCH.bytes} as batch
       from waybill.${name} where tenant = $1 and case_id = $2
     ) sized group by batch`,
    [tenant, caseId],
  );
  for (;;) {
    const [batch] = (await client.query<{ locations: string }>("fetch batches")).rows;
    if (!batch) break;
    const { rows } = await client.query<LocatedRow>(
      `select ctid::text as location, ${selectList(columns, "t")} from waybill.${name} t
       where ctid = any ($1::tid[])`,
      [batch.locations],
    );
    yield rows;
  }
  await client.query("close batches");
}

/**
 * Writes the erasable columns. A live row gets the case's new version, so a process that has the
 * case in its cache reads it again.
 */
export async function writeErasedRows(
  client: Queryable,
  { name, erasable }: ErasableTable,
  rows: readonly LocatedRow[],
  version: number,
): Promise<void> {
  if (rows.length === 0) return;
  const settings = erasable.map(
    (column) => `${column.name} = given.${column.name}::${column.type}`,
  );
  if (name !== "events") settings.push(`version = case when live then ${version} else version end`);
  const arrays = erasable.map((_, index) => `$${index + 2}::text[]`);
  await client.query(
    `update waybill.${name} t set ${settings.join(", ")}
     from unnest($1::tid[], ${arrays.join(", ")})
       given (location, ${erasable.map((column) => column.name).join(", ")})
     where t.ctid = any ($1::tid[]) and t.ctid = given.location`,
    [
      rows.map(({ location }) => location),
      ...erasable.map((column) => rows.map((row) => textFor(column, row[column.property]))),
    ],
  );
}

/** JSON's null is not SQL's, and `paused is not null` must not hold of it. */
function textFor({ type, nullable }: EntityColumn, value: unknown) {
  return type === "text" || (nullable && value === null) ? value : JSON.stringify(value);
}

/** A cached path also holds the results that it cites, which may have been erased in their tasks. */
export async function outdateFrames(
  client: Queryable,
  tenant: string,
  caseId: Id,
  version: number,
): Promise<void> {
  await client.query(
    `update waybill.frames set version = $3, era = $3::integer / ${FRAMES_ERA}
     where tenant = $1 and case_id = $2 and live and (version = $3 or results notnull)`,
    [tenant, caseId, version],
  );
}
