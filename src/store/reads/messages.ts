import { EVENTS_THREAD, ROUTER_CASE } from "../../kernel/dispatch/address.js";
import type { DispatchRow, Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { select, type Bind } from "./select.js";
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
  messageId: string,
): Promise<FoundDispatch | undefined> {
  const [found] = await select<FoundDispatch>(
    client,
    (bind) => `
      select ${COLUMNS} from waybill.dispatches r
      where ${isSeen(viewer, bind)} and r.case_id = ${bind(caseId)}
        and r.message_id = ${bind(messageId)} and r.kind is not null`,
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
