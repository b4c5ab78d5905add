import { z } from "zod";
import { baseUrl, identifier, secretName, settingsBy } from "../settings.js";

const schema = z
  .strictObject({
    baseUrl: baseUrl.default("https://openapi.zalo.me"),
    oauthUrl: baseUrl.default("https://oauth.zaloapp.com"),
    appId: identifier,
    appSecret: secretName.optional(),
    /** The first refresh token. Those that follow it are kept in the database, encrypted with it. */
    refreshTokenSecret: secretName.optional(),
    /** The OA secret key on the webhook's page, which is not the app's secret. */
    webhookSecret: secretName.optional(),
    /** What a `to` is the id of. */
    audience: z.enum(["group", "user"]).default("group"),
    /** Ends each text with a short code, by which it can be found in the chat's history. */
    reference: z.boolean().default(false),
  })
  .refine(
    (it) => (it.appSecret ? it.refreshTokenSecret : !it.refreshTokenSecret && it.webhookSecret),
    "give appSecret and refreshTokenSecret, or webhookSecret to receive only",
  );

export type Settings = z.output<typeof schema>;
export const settings = settingsBy(schema);
