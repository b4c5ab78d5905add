import { z } from "zod";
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
  })
  .refine(({ url, urlSecret }) => !url !== !urlSecret, "give either url or urlSecret");

export type Settings = z.output<typeof schema>;
export const settings = settingsBy(schema);
