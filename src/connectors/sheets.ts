import { createPrivateKey } from "node:crypto";
import { SignJWT } from "jose";
import { z } from "zod";
import { byStatus, noGrant, sent, withToken } from "./answers.js";
import type { Connector, Grant, Link, Outgoing } from "./connector.js";
import { NotSent } from "./not-sent.js";
import { asText, numberIfExact } from "./payload.js";
import { baseUrl, secretName, settingsBy, webUrl } from "./settings.js";

const schema = z.strictObject({
  baseUrl: baseUrl.default("https://sheets.googleapis.com"),
  tokenUrl: webUrl.default("https://oauth2.googleapis.com/token"),
  /** A service account's key file. */
  credentialsSecret: secretName,
  spreadsheetId: z.string().regex(/^[\w-]+$/, "expected the id from the spreadsheet's URL"),
  /** The tab of a command that has no `to`. By default, the first. */
  sheet: z.string().min(1).optional(),
  /** The channel's parameters, from column B on. By default all, in order. */
  columns: z.array(z.string()).optional(),
});

type Settings = z.output<typeof schema>;

const Account = z.object({ client_email: z.string(), private_key: z.string() });
const Granted = z.object({ access_token: z.string().min(1), expires_in: z.number() });
const Denied = z.object({ error: z.string(), error_description: z.string().optional() });
const Appended = z.object({ updates: z.object({ updatedRange: z.string().min(1) }) });
const Column = z.object({ range: z.string(), values: z.array(z.array(z.unknown())) });
const Failure = z.object({ error: z.object({ message: z.string() }) });

/** Appends a row for each command, with the command's id in column A. */
export const connector: Connector<Settings> = {
  settings: settingsBy(schema),
  needs: ({ columns = [] }) => columns,

  async send(command, link) {
    const { columns = Object.keys(command.payload) } = link.settings;
    const cells = columns.map((name) => {
      const value = numberIfExact(command, name);
      return typeof value === "object" ? asText(value) : value;
    });
    // RAW is what keeps text from being read as a formula, a number or a date.
    const action = ":append?valueInputOption=RAW&insertDataOption=INSERT_ROWS";
    const row = { majorDimension: "ROWS", values: [[command.id, ...cells]] };
    const answer = await call(command, link, action, row);
    const appended = Appended.safeParse(answer.json).data;
    if (appended) return sent(appended.updates.updatedRange);
    return byStatus(answer, Failure.safeParse(answer.json).data?.error.message);
  },

  async lookUp(command, link) {
    const column = Column.safeParse((await call(command, link, "")).json).data;
    const index = column?.values.findIndex(([id]) => id === command.id) ?? -1;
    return index < 0 ? undefined : column?.range.replace(/[^!]*$/, `A${index + 1}`);
  },
};

async function call({ to }: Outgoing, link: Link<Settings>, action: string, json?: object) {
  const { baseUrl, tokenUrl, spreadsheetId, sheet, credentialsSecret } = link.settings;
  const tab = to ?? sheet;
  const range = encodeURIComponent(tab ? `'${tab.replaceAll("'", "''")}'!A:A` : "A:A");
  const url = `${baseUrl}/v4/spreadsheets/${spreadsheetId}/values/${range}${action}`;
  const keyFile = await link.secret(credentialsSecret);
  return withToken(
    link,
    { credential: `${tokenUrl} ${keyFile}`, renew: () => signIn(link, keyFile) },
    (token) => link.request({ url, headers: { authorization: `Bearer ${token}` }, json }),
    ({ status }) => status === 401,
  );
}

async function signIn(link: Link<Settings>, keyFile: string): Promise<Grant> {
  const { tokenUrl } = link.settings;
  const assertion = await assert(keyFile, tokenUrl).catch(() => {
    // The cause would quote the file.
    throw new NotSent("credentialsSecret is not a service account's JSON key", "once mended");
  });
  const form = { grant_type: "urn:ietf:params:oauth:grant-type:jwt-bearer", assertion };
  const answer = await link.request({ url: tokenUrl, form });
  const granted = Granted.safeParse(answer.json).data;
  if (granted) return { accessToken: granted.access_token, expiresInSeconds: granted.expires_in };
  const denied = Denied.safeParse(answer.json).data;
  throw noGrant(answer, denied?.error_description ?? denied?.error);
}

async function assert(keyFile: string, audience: string): Promise<string> {
  const account = Account.parse(JSON.parse(keyFile));
  return new SignJWT({ scope: "https://www.googleapis.com/auth/spreadsheets" })
    .setProtectedHeader({ alg: "RS256", typ: "JWT" })
    .setIssuer(account.client_email)
    .setAudience(audience)
    .setIssuedAt()
    .setExpirationTime("1h")
    .sign(createPrivateKey(account.private_key));
}
