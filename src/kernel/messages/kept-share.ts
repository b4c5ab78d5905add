import { own } from "../../values/fields.js";
import { limitName } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { sizeOf } from "../../values/size-of.js";
import type { DispatchRow } from "../rows.js";
import { patched } from "../state/patched.js";
import { ROW_BYTES } from "../state/row-size.js";
import type { Transition } from "../transition/transition.js";
import { sentId } from "./message-id.js";

/*
 * A case is often loaded without all its kept messages, so the ledger counts their bytes: for each
 * partner, and under "" for the tenant's own.
 */

const SHARE_OF_PARTNER = 0.5;
const SHARE_OF_PARTNERS = 0.75;

export function keptBytesOf({ payload }: DispatchRow): number {
  return ROW_BYTES + sizeOf(payload);
}

function senderOf({ messageId }: DispatchRow): string {
  return sentId(messageId).party ?? "";
}

export function hasRoomToKeep(t: Transition, dispatch: DispatchRow): boolean {
  const sender = senderOf(dispatch);
  const bytes = keptBytesOf(dispatch);
  const { kept = {} } = t.state.case.ledger;
  const most = t.limits.keptBytes;
  let total = bytes;
  for (const name in kept) total += kept[name]!;
  if (total > most) return false;
  if (sender === "") return true;
  const ofPartners = total - (kept[""] ?? 0);
  const ofSender = bytes + (own(kept, sender) ?? 0);
  return ofSender <= SHARE_OF_PARTNER * most && ofPartners <= SHARE_OF_PARTNERS * most;
}

/** Counts a message that is to be kept, and gives its row the means to take that back. */
export function countKept(t: Transition, dispatch: DispatchRow): DispatchRow {
  const keptBytes = keptBytesOf(dispatch);
  if (!hasRoomToKeep(t, dispatch)) {
    const limit = `${limitName("keptBytes")} is ${t.limits.keptBytes}`;
    throw new Refusal(
      "LIMIT_EXCEEDED",
      `The case has no room to keep another message (${limit}). Send it again when earlier ones ` +
        `have expired, or give ${dispatch.message} a shorter \`keep\`.`,
    );
  }
  addToLedger(t, senderOf(dispatch), keptBytes);
  return patched(dispatch, { detail: patched(dispatch.detail, { keptBytes }) });
}

/** The message is no longer kept. One that an earlier version kept was never counted. */
export function uncountKept(t: Transition, dispatch: DispatchRow): void {
  const { live, detail } = dispatch;
  if (live && detail.keptBytes) addToLedger(t, senderOf(dispatch), -detail.keptBytes);
}

function addToLedger(t: Transition, sender: string, bytes: number): void {
  const before = t.state.case.ledger.kept;
  const total = (own(before, sender) ?? 0) + bytes;
  const kept = { ...before, [sender]: total };
  if (total <= 0) delete kept[sender];
  t.note({ kept });
}
