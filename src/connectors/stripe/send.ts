import { z } from "zod";
import { sha256 } from "../../kernel/state/digest.js";
import { byStatus, describe, sent, unknown } from "../answers.js";
import type { Link, Outgoing, SendResult } from "../connector.js";
import { asText, field } from "../payload.js";
import { neededToSend } from "../settings.js";
import { inMinorUnits } from "./amounts.js";
import type { Settings } from "./settings.js";

const Intent = z.object({ id: z.string().min(1) });
const Found = z.object({ data: z.array(Intent) });
const Failure = z.object({ error: z.object({ type: z.string(), message: z.string() }).partial() });

/** The parameters that are the payment's own. Any other becomes metadata. */
const OWN = ["amount", "currency", "description"];

export function needs({ apiKeySecret, currency }: Settings): string[] {
  if (!apiKeySecret) return [];
  return currency ? ["amount"] : ["amount", "currency"];
}

/** Creates a PaymentIntent. */
export async function send(command: Outgoing, link: Link<Settings>): Promise<SendResult> {
  const key = keyOf(command);
  const answer = await link.request({
    url: `${link.settings.baseUrl}/v1/payment_intents`,
    headers: { ...(await authorization(link)), "idempotency-key": key },
    form: { ...formOf(command, link.settings), "metadata[command_id]": key },
  });
  const intent = Intent.safeParse(answer.json).data;
  if (answer.status === 200 && intent) return sent(intent.id);
  const { type, message } = Failure.safeParse(answer.json).data?.error ?? {};
  // Stripe's message about a wrong key quotes its two ends.
  const detail = answer.status === 401 ? "the API key was refused" : message;
  const mayHaveRun = type === "idempotency_error" || [409, 424].includes(answer.status);
  return mayHaveRun ? unknown(describe(answer, detail)) : byStatus(answer, detail);
}

export async function lookUp(command: Outgoing, link: Link<Settings>) {
  const query = encodeURIComponent(`metadata['command_id']:'${keyOf(command)}'`);
  const { json } = await link.request({
    url: `${link.settings.baseUrl}/v1/payment_intents/search?query=${query}`,
    headers: await authorization(link),
  });
  return Found.safeParse(json).data?.data[0]?.id;
}

function formOf(command: Outgoing, settings: Settings): Record<string, string> {
  const currency = asText(field(command, "currency") ?? settings.currency ?? null);
  const description = asText(field(command, "description"));
  const metadata = Object.entries(command.payload)
    .filter(([name, value]) => !OWN.includes(name) && value !== null)
    .map(([name, value]): [string, string] => [`metadata[${name}]`, asText(value)]);
  return {
    amount: inMinorUnits(asText(field(command, "amount")), currency),
    currency: currency.toLowerCase(),
    ...(description && { description }),
    ...(command.to && { customer: command.to }),
    ...Object.fromEntries(metadata),
  };
}

/** It must fit a header of 255 characters, and a search with no escapes. */
function keyOf({ idempotencyKey: key }: Outgoing): string {
  return /^[\w.:/-]{1,255}$/.test(key) ? key : sha256(key);
}

async function authorization(link: Link<Settings>) {
  const key = await link.secret(neededToSend("apiKeySecret", link.settings.apiKeySecret));
  return { authorization: `Bearer ${key}` };
}
