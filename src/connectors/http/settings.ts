import { z } from "zod";
import { publication } from "../publications.js";
import { secretName, settingsBy, webUrl } from "../settings.js";

const schema = z
  .strictObject({
    url: webUrl.optional(),
    /** For a URL that is itself a credential. */
    urlSecret: secretName.optional(),
    tokenSecret: secretName.optional(),
    /** The header that carries the bare token, in place of `Authorization: Bearer`. */
    tokenHeader: z
      .string()
      .regex(/^[\w-]+$/, "expected a header's name")
      .optional(),
    /** A Standard Webhooks key, `whsec_…`. */
    signingSecret: secretName.optional(),
    /** The Standard Webhooks key of what comes in. */
    webhookSecret: secretName.optional(),
    /** By type of event. With no `fields`, the event's `data` is the message. */
    publish: z.record(z.string(), publication.partial({ fields: true })).default({}),
  })
  .refine(
    ({ url, urlSecret, webhookSecret }) => (url ? !urlSecret : (urlSecret ?? webhookSecret)),
    "give either url or urlSecret, or webhookSecret to receive only",
  );

export type Settings = z.output<typeof schema>;
export const settings = settingsBy(schema);
