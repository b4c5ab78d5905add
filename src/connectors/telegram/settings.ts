import { z } from "zod";
import { baseUrl, secretName, settingsBy } from "../settings.js";

const schema = z.strictObject({
  baseUrl: baseUrl.default("https://api.telegram.org"),
  tokenSecret: secretName,
  /** The `secret_token` that `setWebhook` was given. */
  webhookSecret: secretName.optional(),
});

export type Settings = z.output<typeof schema>;
export const settings = settingsBy(schema);
