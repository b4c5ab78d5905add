import { z } from "zod";
import { secretName, settingsBy, webUrl } from "../settings.js";
import { parseAddresses } from "./addresses.js";

export interface Server {
  readonly host: string;
  readonly port: number;
  /** TLS from the first byte, and not by STARTTLS. */
  readonly secure: boolean;
}

function server(scheme: string, plainPort: number, securePort: number) {
  const expected = `expected ${scheme}://HOST or ${scheme}s://HOST, with at most a port after it`;
  return z
    .string()
    .regex(new RegExp(`^${scheme}s?://[^/@?#]+/?$`), { error: expected, abort: true })
    .refine((text) => URL.canParse(text), expected)
    .transform((text): Server => {
      const { protocol, hostname, port } = new URL(text);
      const secure = protocol !== `${scheme}:`;
      const host = hostname.replace(/^\[|\]$/g, "");
      return { host, port: Number(port) || (secure ? securePort : plainPort), secure };
    });
}

const oneAddress = z
  .string()
  .refine((text) => parseAddresses(text)?.length === 1, {
    error: "expected one address, such as Bookings <bookings@example.com>",
  })
  .transform((text) => parseAddresses(text)![0]!);

const schema = z
  .strictObject({
    smtp: server("smtp", 587, 465).optional(),
    from: oneAddress.optional(),
    connections: z.int().min(1).max(100).default(3),
    imap: server("imap", 143, 993).optional(),
    folder: z.string().min(1).default("INBOX"),
    since: z.iso.date("expected a date, such as 2030-01-31").optional(),
    pollSeconds: z.number().min(0.1).max(3600).default(15),
    tls: z.boolean().default(true),
    ca: z.string().includes("BEGIN CERTIFICATE", "expected a certificate, as PEM").optional(),
    user: z.string().min(1).optional(),
    passwordSecret: secretName.optional(),
    tokenUrl: webUrl.optional(),
    clientId: z.string().min(1).optional(),
    clientSecret: secretName.optional(),
    refreshTokenSecret: secretName.optional(),
    scope: z.string().optional(),
  })
  .superRefine((given, context) => {
    const fault = (message: string) => context.addIssue({ code: "custom", message });
    const { smtp, imap, from, user, passwordSecret, tokenUrl, clientId } = given;
    const oauthSecret = given.clientSecret ?? given.refreshTokenSecret;
    if (!smtp && !imap) fault("give `smtp` to send, `imap` to receive, or both");
    if (smtp && !from) fault("`smtp` needs `from`");
    if (imap && !user) fault("`imap` needs `user`");
    if (passwordSecret && tokenUrl) fault("give `passwordSecret` or `tokenUrl`, and not both");
    if (Boolean(user) !== Boolean(passwordSecret ?? tokenUrl)) {
      fault("`user` goes together with `passwordSecret`, or with `tokenUrl` for OAuth");
    }
    if ((tokenUrl ?? clientId ?? oauthSecret) && !(tokenUrl && clientId && oauthSecret)) {
      fault("OAuth needs `tokenUrl`, `clientId`, and `clientSecret` or `refreshTokenSecret`");
    }
  });

export type Settings = z.output<typeof schema>;
export const settings = settingsBy(schema);
