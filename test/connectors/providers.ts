import { createHmac, generateKeyPairSync } from "node:crypto";
import { jwtVerify } from "jose";

const account = generateKeyPairSync("rsa", { modulusLength: 2048 });

export const SECRETS = {
  key: "123456:k3y-of-the-tenant",
  first_refresh: "refresh-0",
  signing: "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
  account: JSON.stringify({
    client_email: "waybill@example.com",
    private_key: account.privateKey.export({ type: "pkcs8", format: "pem" }),
  }),
};

const bearer = ({ headers }) => /^bearer (.*)/i.exec(headers.authorization)?.[1];
const telegram = (status, more?) => ({
  status,
  json: { ok: false, error_code: status, description: "No", ...more },
});
const stripe = (status, type = "invalid_request_error") => ({
  status,
  json: { error: { type, message: "No" } },
});
export const odoo = (status, name = "odoo.Error") => ({
  status,
  json: { name, message: "No", arguments: ["No"], context: {}, debug: "Traceback" },
});
const google = (status) => ({ status, json: { error: { code: status, message: "No" } } });

/**
 * Each provider as its contract describes it: where a command goes, how it is authorised, and its
 * answers. `grant` serves its token endpoint, if it has one, and `tokens` counts the grants.
 */
export const PROVIDERS = {
  http: {
    settings: (url) => ({ url: `${url}/in`, tokenSecret: "key" }),
    path: "/in",
    isAuthorised: (request) => bearer(request) === SECRETS.key,
    success: { status: 201, json: { id: "r1" } },
    receipt: "r1",
    refusal: { status: 422, text: "No" },
    throttle: { status: 429, headers: { "retry-after": "7" } },
    waitMs: 7000,
    stale: { status: 401 },
    vague: { status: 503 },
  },
  telegram: {
    settings: (baseUrl) => ({ baseUrl, tokenSecret: "key" }),
    path: `/bot${SECRETS.key}/sendMessage`,
    isAuthorised: () => true,
    success: { json: { ok: true, result: { message_id: 7 } } },
    receipt: "7",
    refusal: telegram(403),
    throttle: telegram(429, { parameters: { retry_after: 5 } }),
    waitMs: 5000,
    stale: telegram(401),
    vague: { json: { ok: true } },
  },
  stripe: {
    settings: (baseUrl) => ({ baseUrl, apiKeySecret: "key", currency: "VND" }),
    path: "/v1/payment_intents",
    isAuthorised: (request) => bearer(request) === SECRETS.key,
    success: { json: { id: "pi_1", status: "requires_payment_method" } },
    receipt: "pi_1",
    refusal: stripe(402, "card_error"),
    throttle: stripe(429),
    stale: stripe(401),
    vague: stripe(400, "idempotency_error"),
  },
  odoo: {
    settings: (baseUrl) => ({
      baseUrl,
      apiKeySecret: "key",
      database: "main",
      model: "account.move",
    }),
    path: "/json/2/account.move/create",
    isAuthorised: (it) => bearer(it) === SECRETS.key && it.headers["x-odoo-database"] === "main",
    success: { json: [42] },
    receipt: "42",
    refusal: odoo(422),
    throttle: odoo(409),
    stale: odoo(401),
    vague: odoo(500, "psycopg2.OperationalError"),
  },
  sheets: {
    settings: (baseUrl) => ({
      baseUrl,
      tokenUrl: `${baseUrl}/token`,
      credentialsSecret: "account",
      spreadsheetId: "book",
    }),
    path: "/v4/spreadsheets/book/values/'depot'!A:A:append",
    tokenPath: "/token",
    async grant({ form, headers }, tokens) {
      const expected = { issuer: "waybill@example.com", audience: `http://${headers.host}/token` };
      const { payload } = await jwtVerify(form.assertion, account.publicKey, expected);
      const isRight =
        form.grant_type === "urn:ietf:params:oauth:grant-type:jwt-bearer" &&
        payload.scope === "https://www.googleapis.com/auth/spreadsheets";
      return isRight && { access_token: `access-${tokens + 1}`, expires_in: 3599 };
    },
    isAuthorised: (request, token) => bearer(request) === token,
    success: { json: { updates: { updatedRange: "depot!A8:C8" } } },
    receipt: "depot!A8:C8",
    refusal: google(403),
    throttle: google(429),
    stale: google(401),
    vague: google(500),
  },
  wecom: {
    settings: (baseUrl) => ({ baseUrl, corpId: "wx1", corpSecret: "key", agentId: 218 }),
    path: "/cgi-bin/message/send",
    tokenPath: "/cgi-bin/gettoken",
    grant: ({ query }, tokens) =>
      query.corpid === "wx1" &&
      query.corpsecret === SECRETS.key && {
        errcode: 0,
        access_token: `access-${tokens + 1}`,
        expires_in: 7200,
      },
    isAuthorised: ({ query }, token) => query.access_token === token,
    success: { json: { errcode: 0, errmsg: "ok", msgid: "m1", invaliduser: "" } },
    receipt: "m1",
    refusal: { json: { errcode: 0, errmsg: "ok", msgid: "m1", invaliduser: "depot" } },
    throttle: { json: { errcode: 45009, errmsg: "api freq out of limit" } },
    waitMs: 60_000,
    stale: { json: { errcode: 42001, errmsg: "access_token expired" } },
    vague: { json: { errcode: -1, errmsg: "system busy" } },
  },
  zalo: {
    settings: (baseUrl) => ({
      baseUrl,
      oauthUrl: baseUrl,
      appId: "1001",
      appSecret: "key",
      refreshTokenSecret: "first_refresh",
    }),
    path: "/v3.0/oa/group/message",
    tokenPath: "/v4/oa/access_token",
    grant: ({ form, headers }, tokens) =>
      headers.secret_key === SECRETS.key &&
      form.app_id === "1001" &&
      form.refresh_token === `refresh-${tokens}` && {
        access_token: `access-${tokens + 1}`,
        refresh_token: `refresh-${tokens + 1}`,
        expires_in: "90000",
      },
    isAuthorised: ({ headers }, token) =>
      headers.access_token === token &&
      headers.appsecret_proof === createHmac("sha256", SECRETS.key).update(token).digest("hex"),
    success: { json: { error: 0, message: "Success", data: { message_id: "9007199254740993" } } },
    receipt: "9007199254740993",
    refusal: { json: { error: -230, message: "No" } },
    throttle: { json: { error: -32, message: "No" } },
    stale: { json: { error: -220, message: "No" } },
    vague: { json: { error: -200, message: "No" } },
  },
};
