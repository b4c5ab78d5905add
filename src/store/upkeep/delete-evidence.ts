import type pg from "pg";
import type { Time } from "../../kernel/rows.js";
import { ROW_TABLES } from "../cases/row-tables.js";
import type { Queryable } from "../database.js";
import { casesMentioning, commentMentions, mentions } from "../reads/citations.js";
import { inTransaction } from "../transaction.js";

const FILES_AT_ONCE = 100;

/**
 * SQL: the files that rows of the tenant $1 mention. A mention anywhere counts: in the audit alone,
 * or in a text, as much as in a fact. `chooses` gives a condition on the id of a row's case.
 */
export function mentionedFiles(chooses: (caseId: string) => string = () => "true"): string {
  const owners = { cases: "id", inbox: "0" } as Record<string, string>;
  return ["cases", "fact_parts", "events", "inbox", ...ROW_TABLES.map(({ name }) => name)]
    .map(
      (table) => `
        select unnest(waybill.evidence_ids(r::text)) collate "C" from waybill.${table} r
        where tenant = $1 and ${chooses(owners[table] ?? "case_id")} and strpos(r::text, 'ev_') > 0`,
    )
    .join(" union all ");
}

/** A handler or a download stores its files before anything cites them. */
const OLD_ENOUGH = `stored_at < least(
  to_timestamp($2 / 1000.0),
  (select to_timestamp(min(id) / 1e6) from waybill.tasks
   where tenant = $1 and state = 'RUNNING' and worker notnull),
  (select min(first_tried_at) from waybill.inbox where tenant = $1)
)`;

/** Deletes a tenant's files that were stored before `before` and that nothing cites. Says how many. */
export async function deleteEvidence(
  pool: pg.Pool,
  tenant: string,
  { before, now }: { before: Time; now: Time },
): Promise<number> {
  const { rows } = await pool.query<{ id: string }>(
    `with old as (select id from waybill.evidence where tenant = $1 and ${OLD_ENOUGH})
     select id from old
     except select * from (${mentionedFiles()}) mentioned where exists (select from old)`,
    [tenant, before],
  );
  let deleted = 0;
  while (rows.length > 0) {
    const ids = rows.splice(-FILES_AT_ONCE).map(({ id }) => id);
    // That search takes long, so each way in which a file can have been cited since is tried again.
    const { rowCount } = await pool.query(
      `delete from waybill.evidence e
       where tenant = $1 and id = any ($3) and ${OLD_ENOUGH}
         and not exists (${casesMentioning("$1", "array[e.id]")})
         and not exists (select from waybill.tasks t where ${mentions("t", "detail", "$1", "array[e.id]")})
         and not exists (select from waybill.events v where ${commentMentions("v", "$1", "array[e.id]")})
         and id not in (
           select unnest(waybill.evidence_ids(payload::text)) collate "C" from waybill.dispatches
           where tenant = $1 and id >= $4::bigint * 1000
         )`,
      [tenant, before, ids, now],
    );
    deleted += rowCount ?? 0;
  }
  await deleteUnnamedChunks(pool, tenant, before);
  return deleted;
}

const IS_UNNAMED = `not exists (
  select from waybill.evidence where tenant = c.tenant and sha256 = c.sha256
)`;

/** Bytes that no file has: their files are gone, or their upload died. */
async function deleteUnnamedChunks(pool: pg.Pool, tenant: string, before: Time): Promise<void> {
  const { rows } = await pool.query<{ sha256: string }>(
    `select sha256 from waybill.evidence_chunks c where tenant = $1 and ${IS_UNNAMED}
     group by sha256 having max(written_at) < to_timestamp($2 / 1000.0)`,
    [tenant, before],
  );
  for (const { sha256 } of rows) {
    await inTransaction(pool, (client) => deleteChunksIfUnnamed(client, tenant, sha256));
  }
}

/** An upload of the same bytes shares their locks while it adds its row, so the test comes after the locks. */
export async function deleteChunksIfUnnamed(client: Queryable, tenant: string, sha256: string) {
  const chunks = "waybill.evidence_chunks c where tenant = $1 and sha256 = $2";
  await client.query(`select from ${chunks} order by position for update`, [tenant, sha256]);
  await client.query(`delete from ${chunks} and ${IS_UNNAMED}`, [tenant, sha256]);
}
