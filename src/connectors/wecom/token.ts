import { z } from "zod";
import { noGrant } from "../answers.js";
import type { Link, TokenSource } from "../connector.js";
import { neededToSend } from "../settings.js";
import type { Settings } from "./settings.js";

export const STALE_TOKEN = [40014, 42001];

const Granted = z.object({ access_token: z.string().min(1), expires_in: z.number() });
const Denied = z.object({ errcode: z.int(), errmsg: z.string() });

export async function tokenSource(link: Link<Settings>): Promise<TokenSource> {
  const { baseUrl, corpId = "", corpSecret } = link.settings;
  const secret = await link.secret(neededToSend("corpSecret", corpSecret));
  const query = new URLSearchParams({ corpid: corpId, corpsecret: secret });
  const url = `${baseUrl}/cgi-bin/gettoken?${String(query)}`;
  return {
    credential: url,
    async renew() {
      const answer = await link.request({ url });
      const granted = Granted.safeParse(answer.json).data;
      if (granted)
        return { accessToken: granted.access_token, expiresInSeconds: granted.expires_in };
      const denied = Denied.safeParse(answer.json).data;
      throw noGrant(answer, denied && `WeCom error ${denied.errcode}: ${denied.errmsg}`);
    },
  };
}
