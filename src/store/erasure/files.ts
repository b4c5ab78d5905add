import type { Eraser } from "../../kernel/erasure/eraser.js";
import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { deleteChunksIfUnnamed, mentionedFiles } from "../upkeep/delete-evidence.js";

export async function readFilesOf(client: Queryable, tenant: string, caseId: Id) {
  const { rows } = await client.query<{ id: string }>(
    `select distinct id from (${mentionedFiles((owner) => `${owner} = $2::bigint`)}) mentioned (id)`,
    [tenant, caseId],
  );
  return rows.map(({ id }) => id);
}

/** Those of the files that nothing outside the case mentions. It reads all of the tenant's rows. */
export async function findUnmentioned(
  client: Queryable,
  tenant: string,
  ids: readonly string[],
  caseId: Id,
): Promise<string[]> {
  if (ids.length === 0) return [];
  const { rows } = await client.query<{ id: string }>(
    `select unnest($3::text[]) collate "C" as id
     except select * from (${mentionedFiles((owner) => `${owner} is distinct from $2::bigint`)}) others`,
    [tenant, caseId, ids],
  );
  return rows.map(({ id }) => id);
}

/** Deletes files, and their bytes unless another file has the same. Says how many there were. */
export async function deleteFiles(client: Queryable, tenant: string, ids: readonly string[]) {
  const { rows } = await client.query<{ sha256: string }>(
    "delete from waybill.evidence where tenant = $1 and id = any ($2) returning sha256",
    [tenant, ids],
  );
  for (const { sha256 } of rows) await deleteChunksIfUnnamed(client, tenant, sha256);
  return rows.length;
}

/** Erases in the record of who stored each file. Says how many it has changed. */
export async function eraseUploaders(
  client: Queryable,
  tenant: string,
  ids: readonly string[],
  eraser: Eraser,
): Promise<number> {
  const { rows } = await client.query<{ id: string; name: string }>(
    `select id, stored_by as name from waybill.evidence
     where tenant = $1 and id = any ($2) and stored_by notnull`,
    [tenant, ids],
  );
  const named = rows.filter(({ name }) => eraser(name) !== name);
  await client.query(
    `update waybill.evidence e set stored_by = given.name
     from unnest($2::text[], $3::text[]) given (id, name) where tenant = $1 and e.id = given.id`,
    [tenant, named.map(({ id }) => id), named.map(({ name }) => eraser(name))],
  );
  return named.length;
}
