import { ROUTER_CASE, threadAddress } from "../../kernel/messages/address.js";
import { erasedId } from "../../kernel/messages/message-id.js";
import type { CaseAddress, Id } from "../../kernel/rows.js";
import { sha256 } from "../../kernel/state/digest.js";
import { ERASED } from "../../values/erased.js";
import type { Queryable } from "../database.js";
import type { LockedCase } from "./locked-case.js";

/*
 * A thread's id is often a person's address or number, and it is in the key of the thread's case. An
 * erasure gives that case another key, with a digest of the id, by which a repeat is still found. A
 * later post begins a new case, which may be erased in its turn, so the key ends in the case's id.
 */

function erasedKey([channel, thread]: CaseAddress["key"], suffix: Id | string): string {
  return JSON.stringify([channel, `${ERASED} ${sha256(thread!)} ${suffix}`]);
}

/** The bounds of all the keys that erasures have given to a thread. */
function erasedKeys(key: CaseAddress["key"]): [string, string] {
  return [erasedKey(key, "0"), erasedKey(key, ":")];
}

export async function eraseThreadKey(client: Queryable, { tenant, row }: LockedCase) {
  const text = "update waybill.cases set key = $3 where tenant = $1 and id = $2";
  await client.query(text, [tenant, row.id, erasedKey(row.key, row.id)]);
}

/** Whether one of its posts still has the thread's id. */
export async function isThreadNamed(client: Queryable, { tenant, row }: LockedCase) {
  const { rows } = await client.query(
    `select from waybill.dispatches
     where tenant = $1 and case_id = $2 and payload ->> 'thread' = $3 limit 1`,
    [tenant, row.id, row.key[1]],
  );
  return rows.length > 0;
}

/** The threads in which the case's messages were sent, in the order of their ids. */
export async function readThreads(client: Queryable, { tenant, row }: LockedCase) {
  const { rows: named } = await client.query<{ thread: string }>(
    `select distinct detail ->> 'thread' as thread from waybill.dispatches
     where tenant = $1 and case_id = $2 and message notnull and detail ->> 'thread' notnull`,
    [tenant, row.id],
  );
  const keys = named.flatMap(({ thread }) => {
    const key = threadAddress(thread)?.key;
    return key ? [[JSON.stringify(key), JSON.stringify(key)], erasedKeys(key)] : [];
  });
  const { rows } = await client.query<{ id: Id; key: string[] }>(
    `select id, key::json from (
       select c.* from unnest($3::text[], $4::text[]) bounds (least_key, last_key), lateral (
         select id, key from waybill.cases
         where tenant = $1 and type = $2 and key between least_key and last_key order by key
       ) c
       union select id, key from waybill.cases where tenant = $1 and id = any ($5)
     ) threads order by id`,
    [
      tenant,
      ROUTER_CASE,
      keys.map(([least]) => least),
      keys.map(([, last]) => last),
      row.ledger.erasedThreads ?? [],
    ],
  );
  return rows.map(({ id, key }) => ({ id, type: ROUTER_CASE, key }));
}

/** What an erasure has made of the id of the thread that has this post already, if one has. */
export async function findErasedThread(
  client: Queryable,
  tenant: string,
  key: CaseAddress["key"],
  postId: string,
): Promise<string | undefined> {
  const { rows } = await client.query<{ thread: string }>(
    `select key::json ->> 1 as thread from waybill.cases c
     where tenant = $1 and type = $2 and key between $3 and $4 and exists (
       select from waybill.dispatches
       where tenant = c.tenant and case_id = c.id and message_id = any ($5) offset 0
     ) order by key`,
    [tenant, ROUTER_CASE, ...erasedKeys(key), [postId, erasedId(postId)]],
  );
  return rows[0]?.thread;
}
