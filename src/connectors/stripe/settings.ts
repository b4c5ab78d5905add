import { z } from "zod";
import { baseUrl, secretName, settingsBy } from "../settings.js";

const schema = z.strictObject({
  baseUrl: baseUrl.default("https://api.stripe.com"),
  apiKeySecret: secretName,
  /** For a channel that has no `currency` parameter. */
  currency: z
    .string()
    .regex(/^[a-z]{3}$/i, "expected a code such as VND")
    .optional(),
});

export type Settings = z.output<typeof schema>;
export const settings = settingsBy(schema);
