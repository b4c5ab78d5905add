import { createHmac } from "node:crypto";
import Big from "big.js";
import { z } from "zod";
import { quote } from "../../values/text.js";
import type { Type } from "../../values/type.js";
import { pickFields, publicationFor } from "../publications.js";
import type { Receiver } from "../receiver.js";
import { parseBy } from "../settings.js";
import { requireRecent, requireSignature, single, webhookSecret } from "../signatures.js";
import { jsonOf } from "../webhook-body.js";
import { decimalsOf } from "./amounts.js";
import type { Settings } from "./settings.js";

const REPLAY_SECONDS = 300;

const Event = z.object({ id: z.string().min(1), type: z.string() });
const Priced = z.object({ data: z.object({ object: z.object({ currency: z.string() }) }) });

export const receiver: Receiver<Settings> = {
  async verify(request, link) {
    const parts = single(request.headers, "stripe-signature").split(",");
    const valuesOf = (prefix: string) =>
      parts.filter((part) => part.startsWith(prefix)).map((part) => part.slice(prefix.length));
    const [timestamp] = valuesOf("t=");
    const hmac = createHmac("sha256", await webhookSecret(link));
    // There are several while a secret is being rolled.
    const given = valuesOf("v1=");
    requireSignature(hmac.update(`${timestamp}.`).update(request.body).digest("hex"), given);
    requireRecent(request, Number(timestamp) * 1000, REPLAY_SECONDS);
  },

  read(request, { settings }) {
    const event = jsonOf(request);
    const { id, type } = parseBy(Event, event);
    const bound = publicationFor(settings.publish, type);
    if (!bound) return { kind: "event", id, type };
    const currency = Priced.safeParse(event).data?.data.object.currency.toUpperCase();
    const expected = settings.currency?.toUpperCase();
    // A program that is not told the currency would take dollars for dong.
    const isTold = Object.values(bound.fields).flat().includes("data.object.currency");
    if (currency && expected && currency !== expected && !isTold) {
      throw new Error(`it is in ${currency}, and the binding is for ${expected}`);
    }
    const payload = pickFields(event, bound, request.fieldsOf(bound.message), (value, kind) =>
      fromStripe(value, kind, currency),
    );
    return { kind: "message", id, message: bound.message, payload };
  },
};

/** Stripe gives amounts in the minor unit, times in seconds, and all metadata as text. */
function fromStripe(value: unknown, kind: Type["kind"], currency: string | undefined): unknown {
  if (kind === "Int" && typeof value === "string" && /^-?\d+$/.test(value)) return Number(value);
  // A long number has been read as text, and would pass for an amount in the major unit.
  if (kind === "Decimal" && typeof value === "string" && /^-?[\d.]{16,}$/.test(value)) {
    throw new Error(`${quote(value)} has too many digits for an amount`);
  }
  if (typeof value !== "number") return value;
  if (kind === "Instant") return new Date(value * 1000).toISOString();
  if (kind !== "Decimal") return value;
  if (currency === undefined) throw new Error("it has an amount, and no currency to read it by");
  return new Big(value).div(10 ** decimalsOf(currency)).toFixed();
}
