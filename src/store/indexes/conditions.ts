import { ONCE_PREFIX } from "../../kernel/messages/message-id.js";
import { exactly } from "../look-up.js";

/** The dispatch, in any of the tenant's cases, that has this id of a message by index. */
export function dispatchWithId(columns: string, tenant: string, id: string): string {
  return `select ${columns} from waybill.dispatches
    where starts_with(message_id, '${ONCE_PREFIX}') and tenant = ${tenant}
      and ${exactly("message_id", id)}`;
}

/** As the kernel's `isWithin`. Both are jsonb. */
export function isWithin(facts: string, within: string): string {
  return `(${within} isnull or exists (
    select from jsonb_each(${within}) scope where scope.value @> jsonb_build_array(${facts} -> scope.key)
  ))`;
}
