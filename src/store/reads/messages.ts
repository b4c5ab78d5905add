import { EVENTS_THREAD, ROUTER_CASE } from "../../kernel/messages/address.js";
import {
  PARTY_PREFIX,
  SCOPE_PREFIX,
  storedId,
  type SentId,
} from "../../kernel/messages/message-id.js";
import type { DispatchRow, Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { dispatchWithId } from "../indexes/conditions.js";
import { select, type Bind, type Sql } from "./select.js";
import { seesRow } from "./tables.js";
import type { Viewer } from "./viewer.js";

export type FoundDispatch = DispatchRow & { readonly caseId: Id };

const COLUMNS = `r.id, r.case_id as "caseId", r.version, r.live, r.message_id as "messageId",
  r.message, r.payload, r.kind, r.detail`;

/** The record of one message. A post that became messages has no decision, and is left out. */
export async function readDispatch(
  client: Queryable,
  viewer: Viewer,
  caseId: Id,
  wanted: SentId,
): Promise<FoundDispatch | undefined> {
  const first = async (isWanted: Sql) => {
    const [found] = await select<FoundDispatch>(
      client,
      (bind) => `
        select ${COLUMNS} from waybill.dispatches r
        where ${isSeen(viewer, bind)} and r.case_id = ${bind(caseId)}
          and ${isWanted(bind)} and r.kind is not null
        order by r.id + 0 limit 1`,
    );
    return found;
  };
  const exact = await first((bind) => `r.message_id = ${bind(storedId(wanted))}`);
  if (exact) return exact;
  const unscoped = (bind: Bind) => `regexp_replace(r.message_id, ${bind(SCOPE_PREFIX)}, '')`;
  const byIndex = await first((bind) => `${unscoped(bind)} = ${bind(storedId(wanted))}`);
  if (byIndex || wanted.party !== undefined) return byIndex;
  return first(
    (bind) => `regexp_replace(${unscoped(bind)}, ${bind(PARTY_PREFIX)}, '') = ${bind(wanted.id)}`,
  );
}

/** The record of a message under one of these ids, which only one case can hold. */
export async function readHeldOnce(
  client: Queryable,
  viewer: Viewer,
  ids: readonly string[],
): Promise<FoundDispatch | undefined> {
  const [found] = await select<FoundDispatch>(
    client,
    (bind) => `
      select ${COLUMNS} from unnest(${bind(ids)}::text[]) wanted (id),
        lateral (${dispatchWithId("*", bind(viewer.tenant), "wanted.id")}) r
      where ${isSeen(viewer, bind)} and r.kind is not null`,
  );
  return found;
}

/** What has been posted in any of a channel's threads, newest first. */
export function readPosts(
  client: Queryable,
  viewer: Viewer,
  channel: string,
  limit: number,
): Promise<FoundDispatch[]> {
  return select<FoundDispatch>(
    client,
    (bind) => `
      select ${COLUMNS} from waybill.cases c
      join waybill.dispatches r on r.tenant = c.tenant and r.case_id = c.id
      where ${isSeen(viewer, bind)} and c.type = ${bind(ROUTER_CASE)}
        and c.key::json ->> 0 = ${bind(channel)} and r.message is null
        and c.key::json ->> 1 <> ${bind(EVENTS_THREAD)}
      order by r.id desc limit ${bind(limit)}`,
  );
}

function isSeen(viewer: Viewer, bind: Bind): string {
  return `r.tenant = ${bind(viewer.tenant)} and ${seesRow("dispatches", viewer, bind)}`;
}
