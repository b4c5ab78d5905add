import { z } from "zod";
import { publication } from "../publications.js";
import { baseUrl, secretName, settingsBy } from "../settings.js";

const schema = z
  .strictObject({
    baseUrl: baseUrl.default("https://api.stripe.com"),
    apiKeySecret: secretName.optional(),
    /** For a channel that has no `currency` parameter. */
    currency: z
      .string()
      .regex(/^[a-z]{3}$/i, "expected a code such as VND")
      .optional(),
    /** The endpoint's signing secret, `whsec_…`. */
    webhookSecret: secretName.optional(),
    /** By type of event. */
    publish: z.record(z.string(), publication).default({}),
  })
  .refine(
    (it) => it.apiKeySecret ?? it.webhookSecret,
    "give apiKeySecret, or webhookSecret to receive only",
  );

export type Settings = z.output<typeof schema>;
export const settings = settingsBy(schema);
