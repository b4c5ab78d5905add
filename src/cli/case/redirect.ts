import { SetupError } from "../../app/setup-error.js";
import { VALUE_CASE } from "../../kernel/messages/by-index.js";
import { createApiClient } from "../api-client.js";
import { printResult } from "../terminal/output.js";
import type { RepairOptions } from "./find-parts.js";

interface RedirectOptions extends RepairOptions {
  id: string;
  by?: string;
  from?: string[];
  party?: string;
}

const FIND = `query ($type: String!, $key: [String!]!, $id: ID!, $party: String) {
  dispatch(type: $type, key: $key, messageId: $id, party: $party) { id }
}`;
const REDIRECT = `mutation ($id: ID!, $key: [String!]!, $reason: String!) {
  dispatch: redirectMessage(id: $id, key: $key, reason: $reason) { id message kind reason }
}`;

export async function run(type: string, key: string[], options: RedirectOptions): Promise<void> {
  const { id, party, reason, by, from } = options;
  const api = createApiClient();
  const stray = await api<{ dispatch: { id: string } | null }>(
    FIND,
    JSON.stringify({ ...holderOf(type, options), id, party }),
  );
  if (!stray.dispatch) {
    const where = by ?? `${type} ${from!.join(" ")}`;
    throw new SetupError(`${where} has no message ${id}, or it has gone to a case already`);
  }
  const { dispatch } = await api<{
    dispatch: Record<"message" | "kind", string> & { reason: string | null };
  }>(REDIRECT, JSON.stringify({ id: stray.dispatch.id, key, reason }));
  const outcome = [dispatch.kind, dispatch.reason].filter(Boolean).join(", ");
  printResult(
    options,
    dispatch,
    `${dispatch.message} went to ${type} ${key.join(" ")}: ${outcome}`,
  );
}

/** The case that has the message's record. */
function holderOf(type: string, { by, from }: RedirectOptions) {
  const [, index, value] = /^([^=]+)=(.+)$/s.exec(by ?? "") ?? [];
  if (index && !from) return { type: VALUE_CASE, key: [type, index, value] };
  if (from && by === undefined) return { type, key: from };
  throw new SetupError("Say where the message is, with either --by INDEX=VALUE or --from KEY");
}
