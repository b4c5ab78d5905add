import type { CaseAddress, DeliveryRow, Time } from "../../kernel/rows.js";
import type { Database } from "../database.js";
import { caseWithId } from "../look-up.js";

/** A delivery as the outbox reads it. It may have changed since: the kernel has the last word. */
export interface QueuedDelivery extends Pick<DeliveryRow, "id" | "channel" | "payload" | "detail"> {
  readonly tenant: string;
  readonly address: CaseAddress;
  readonly destination: string;
  readonly position: number;
  /** The one in force when it was written. Null if the channel had none. */
  readonly bindingVersion: number | null;
}

function withCases(deliveries: string): string {
  return `
    select d.tenant, d.id, d.channel, d.payload, d.detail, d.destination, d.position,
      d.binding_version as "bindingVersion",
      json_build_object('type', c.type, 'key', c.key::json) as address
    from ${deliveries} d, lateral (${caseWithId("type, key", "d.tenant", "d.case_id")}) c`;
}

/** The first that are ACCEPTED for each of these destinations, in their order, unless paused. */
export async function readWaiting(
  database: Database,
  destinations: readonly string[],
  { most, after = 0 }: { most: number; after?: number | undefined },
): Promise<QueuedDelivery[]> {
  const text = withCases(`unnest($1::text[]) wanted (id), lateral (
    select * from waybill.deliveries
    where destination = wanted.id and position > $3 and state = 'ACCEPTED'
      and (detail -> 'paused' isnull or detail -> 'lease' notnull)
    order by position limit $2
  )`);
  const values = [destinations, most, after];
  const rows = await database.run<QueuedDelivery>({ name: "waybill_waiting", text }, values);
  return rows.sort((a, b) => a.position - b.position);
}

/** Those that are UNKNOWN, and that it is time to ask their provider about. */
export function readDueInquiries(
  database: Database,
  now: Time,
  most: number,
): Promise<QueuedDelivery[]> {
  const text = withCases(`(
    select * from waybill.deliveries where state = 'UNKNOWN' and (detail ->> 'askAt')::bigint <= $1
    order by (detail ->> 'askAt')::bigint limit $2
  )`);
  return database.run({ name: "waybill_due_inquiries", text }, [now, most]);
}
