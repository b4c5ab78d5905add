import { createHmac } from "node:crypto";
import { z } from "zod";
import { noGrant, withToken } from "../answers.js";
import type { Grant, HttpAnswer, Link, TokenSource } from "../connector.js";
import { neededToSend } from "../settings.js";
import type { Settings } from "./settings.js";

export const STALE_TOKEN = [-216, -220];

/** Zalo reports a failure with HTTP 200. */
const Reply = z.object({
  error: z.int(),
  message: z.string().optional(),
  data: z.unknown().optional(),
});

const Granted = z.object({
  access_token: z.string().min(1),
  refresh_token: z.string().min(1),
  // Nothing may make this answer unreadable, since the old refresh token is spent by now.
  expires_in: z.coerce.number().catch(3600),
});

const Denied = z.object({ error: z.int(), error_name: z.string().optional() });

export interface ZaloAnswer extends HttpAnswer {
  readonly reply: z.output<typeof Reply> | undefined;
}

export async function tokenSource(link: Link<Settings>): Promise<TokenSource> {
  const { appId, refreshTokenSecret } = link.settings;
  const key = await appKey(link);
  const first = await link.secret(neededToSend("refreshTokenSecret", refreshTokenSecret));
  return {
    credential: `zalo ${appId} ${first}`,
    renew: (refreshToken = first) => refresh(link, key, refreshToken),
  };
}

function appKey(link: Link<Settings>): Promise<string> {
  return link.secret(neededToSend("appSecret", link.settings.appSecret));
}

/** Calls the Official Account API. */
export async function call(link: Link<Settings>, path: string, json?: unknown) {
  const { baseUrl } = link.settings;
  const key = await appKey(link);
  const source = await tokenSource(link);
  const request = async (token: string): Promise<ZaloAnswer> => {
    const proof = createHmac("sha256", key).update(token).digest("hex");
    const headers = { access_token: token, appsecret_proof: proof };
    const answer = await link.request({ url: baseUrl + path, headers, json });
    return { ...answer, reply: Reply.safeParse(answer.json).data };
  };
  return withToken(link, source, request, ({ reply }) => STALE_TOKEN.includes(reply?.error ?? 0));
}

async function refresh(link: Link<Settings>, key: string, refreshToken: string): Promise<Grant> {
  const { oauthUrl, appId } = link.settings;
  const answer = await link.request({
    url: `${oauthUrl}/v4/oa/access_token`,
    headers: { secret_key: key },
    form: { app_id: appId, grant_type: "refresh_token", refresh_token: refreshToken },
  });
  const granted = Granted.safeParse(answer.json).data;
  if (granted) {
    const { access_token: accessToken, refresh_token: next, expires_in: seconds } = granted;
    return { accessToken, refreshToken: next, expiresInSeconds: seconds };
  }
  const denied = Denied.safeParse(answer.json).data;
  const advice = "If the refresh token is spent, authorise the app again and replace that secret";
  throw noGrant(
    answer,
    denied && `Zalo error ${denied.error} ${denied.error_name ?? ""}. ${advice}`,
  );
}
