import type { Releases } from "./releases.js";
import { type Json, normalText, record } from "./spelling.js";
import { mayChange, type CaseRow, type Tenant } from "./tenant.js";

interface Content {
  message: string | null;
  payload: Json;
  detail: {
    decisions: { release: number; taskIds?: number[]; processIds?: number[] }[];
    thread?: string;
    waitToken?: string;
    namesakes?: Content[];
  };
}

export interface Dispatch extends CaseRow, Content {
  message_id: string;
}

/** Every message, since a repeat is compared with it however old it is. */
export async function respellMessages(tenant: Tenant, releases: Releases): Promise<void> {
  const dispatches = tenant.scan<Dispatch>(
    `select * from waybill.dispatches where tenant = $1
       and (${mayChange("payload", "detail")} or strpos(payload::text, '""') > 0)`,
  );
  for await (const row of dispatches) {
    const types = releases.of(row.detail.decisions[0]?.release);
    const payload = types.respell(row.payload, record(row.message));
    const detail = { ...row.detail };
    detail.thread &&= normalText(detail.thread);
    detail.waitToken &&= normalText(detail.waitToken);
    const readNow = types.withoutBlankCodes(payload, record(row.message));
    if (JSON.stringify(readNow) !== JSON.stringify(payload)) {
      detail.namesakes = contentsOf({ message: row.message, payload: readNow, detail });
    }
    await tenant.update("dispatches", row, { payload, detail });
  }

  const named = tenant.scan<Dispatch>(
    `select * from waybill.dispatches
     where tenant = $1 and ${mayChange("message_id")} order by id`,
  );
  for await (const row of named) {
    const id = normalText(row.message_id);
    if (id === row.message_id || (await addNamesake(tenant, row.case_id, id, row))) continue;
    await tenant.query(
      "update waybill.dispatches set message_id = $4 where tenant = $1 and case_id = $2 and id = $3",
      row.case_id,
      row.id,
      id,
    );
    tenant.changedCases.add(row.case_id);
  }
}

/** Makes `other` a repeat under a message id, if the case has that id. Says whether it has. */
export async function addNamesake(
  tenant: Tenant,
  caseId: number,
  messageId: string,
  other: Content,
): Promise<boolean> {
  const [holder] = await tenant.query<Dispatch>(
    "select * from waybill.dispatches where tenant = $1 and case_id = $2 and message_id = $3",
    caseId,
    messageId,
  );
  if (!holder) return false;
  const namesakes = [...(holder.detail.namesakes ?? []), ...contentsOf(other)];
  await tenant.update("dispatches", holder, { detail: { ...holder.detail, namesakes } });
  return true;
}

/** The message and its namesakes, with only what tells a repeat. */
function contentsOf({ message, payload, detail }: Content): Content[] {
  const { thread, waitToken, namesakes = [] } = detail;
  const decisions = detail.decisions.slice(0, 1).map(({ release }) => ({ release }));
  return [{ message, payload, detail: { decisions, thread, waitToken } }, ...namesakes];
}
