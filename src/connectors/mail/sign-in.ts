import { z } from "zod";
import { noGrant } from "../answers.js";
import type { Link, TokenSource } from "../connector.js";
import { NotSent } from "../not-sent.js";
import type { Settings } from "./settings.js";

export type Credentials =
  | { readonly user: string; readonly pass: string }
  | { readonly user: string; readonly accessToken: string };

export class SignInRefused extends NotSent {
  constructor(host: string, answer: string) {
    super(`${host} refused the user's password or token: ${answer}`, "once mended");
  }
}

const Granted = z.object({
  access_token: z.string(),
  expires_in: z.coerce.number().default(3600),
  refresh_token: z.string().optional(),
});
const Denied = z.object({ error: z.string(), error_description: z.string().optional() });

/** Opens a session with the binding's credentials. A token that is refused is renewed once. */
export async function signIn<Session>(
  link: Link<Settings>,
  open: (credentials: Credentials | undefined) => Promise<Session>,
): Promise<Session> {
  const { user, passwordSecret } = link.settings;
  if (user === undefined) return open(undefined);
  if (passwordSecret) return open({ user, pass: await link.secret(passwordSecret) });
  const source = await tokenSource(link);
  const accessToken = await link.token(source);
  return open({ user, accessToken }).catch(async (error: unknown) => {
    if (!(error instanceof SignInRefused)) throw error;
    return open({ user, accessToken: await link.token(source, accessToken) });
  });
}

/** RFC 6749: section 6 with a refresh token, and else section 4.4. */
export async function tokenSource(link: Link<Settings>): Promise<TokenSource> {
  const { tokenUrl, clientId, clientSecret, refreshTokenSecret, scope } = link.settings;
  const secret = clientSecret && (await link.secret(clientSecret));
  const first = refreshTokenSecret && (await link.secret(refreshTokenSecret));
  return {
    credential: JSON.stringify([tokenUrl, clientId, scope, first ?? secret]),
    async renew(refreshToken = first) {
      const form = {
        grant_type: refreshToken ? "refresh_token" : "client_credentials",
        client_id: clientId!,
        ...(refreshToken && { refresh_token: refreshToken }),
        ...(secret && { client_secret: secret }),
        ...(scope && { scope }),
      };
      const answer = await link.request({ url: tokenUrl!, form });
      const granted = Granted.safeParse(answer.json).data;
      if (!granted) {
        const denied = Denied.safeParse(answer.json).data;
        throw noGrant(answer, denied?.error_description ?? denied?.error);
      }
      return {
        accessToken: granted.access_token,
        expiresInSeconds: granted.expires_in,
        refreshToken: first && (granted.refresh_token ?? refreshToken),
      };
    },
  };
}
