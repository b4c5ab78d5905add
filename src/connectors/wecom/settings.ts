import { z } from "zod";
import { baseUrl, secretName, settingsBy } from "../settings.js";

const schema = z
  .strictObject({
    baseUrl: baseUrl.default("https://qyapi.weixin.qq.com"),
    corpId: z.string().min(1).optional(),
    corpSecret: secretName.optional(),
    agentId: z.coerce.number().int().optional(),
    /** What a `to` is the id of. */
    audience: z.enum(["user", "group"]).default("user"),
    /** A group robot's key, with which it needs none of the above. */
    robotKeySecret: secretName.optional(),
    /** The callback's Token and its EncodingAESKey. */
    webhookSecret: secretName.optional(),
    aesKeySecret: secretName.optional(),
  })
  .refine(
    (it) =>
      it.robotKeySecret ??
      (it.corpSecret ? it.corpId && it.agentId !== undefined : it.webhookSecret),
    "give corpId, corpSecret and agentId, or else robotKeySecret, or webhookSecret to receive only",
  )
  .refine(
    (it) => !it.webhookSecret || (it.aesKeySecret && it.corpId),
    "webhookSecret needs aesKeySecret and corpId",
  );

export type Settings = z.output<typeof schema>;
export const settings = settingsBy(schema);
