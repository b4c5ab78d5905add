import { z } from "zod";
import { path, publication } from "../publications.js";
import { secretName, settingsBy, webUrl } from "../settings.js";

const headerName = z.string().regex(/^[\w-]+$/, "expected a header's name");

const schema = z
  .strictObject({
    url: webUrl.optional(),
    /** For a URL that is itself a credential. */
    urlSecret: secretName.optional(),
    tokenSecret: secretName.optional(),
    /** The header that carries the bare token, in place of `Authorization: Bearer`. */
    tokenHeader: headerName.optional(),
    /** A Standard Webhooks key, `whsec_…`. */
    signingSecret: secretName.optional(),
    /** The key or the token of what comes in. */
    webhookSecret: secretName.optional(),
    webhookAuth: z.enum(["standard", "bearer", "hmac"]).default("standard"),
    /** The header that has the token or the HMAC. */
    webhookHeader: headerName.optional(),
    /** How the secret spells the bytes of an HMAC's key. */
    webhookKeyEncoding: z.enum(["utf8", "base64", "hex"]).default("utf8"),
    /** Where a body has its list of events. */
    eventsPath: path.optional(),
    /** Where an event has the value that `publish` is looked up by. */
    typePath: path.optional(),
    /** The values that together tell an event from every other. */
    idPaths: z.array(path).min(1).optional(),
    /** By type of event. With no `fields`, the event's `data` is the message. */
    publish: z.record(z.string(), publication.partial({ fields: true })).default({}),
  })
  .refine(
    ({ url, urlSecret, webhookSecret }) => (url ? !urlSecret : (urlSecret ?? webhookSecret)),
    "give either url or urlSecret, or webhookSecret to receive only",
  )
  .refine(
    ({ webhookAuth, webhookHeader }) => !webhookHeader || webhookAuth !== "standard",
    'webhookHeader needs a webhookAuth of "bearer" or "hmac"',
  );

export type Settings = z.output<typeof schema>;
export const settings = settingsBy(schema);
