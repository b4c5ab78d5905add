import { expect } from "chai";
import fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { signature } from "../../src/connectors/http/send.js";
import { headerText } from "../../src/connectors/payload.js";
import { inMinorUnits } from "../../src/connectors/stripe/amounts.js";
import { HANG_UP } from "../support/receiver.js";
import { odoo, PROVIDERS, SECRETS } from "./providers.js";
import { COMMAND, useProviders } from "./rig.js";

const saying = (text) => ({ payload: { text } });

describe("connectors, sending", () => {
  const standIn = useProviders();

  for (const [name, provider] of Object.entries(PROVIDERS)) {
    describe(name, () => {
      let site;
      beforeEach(async () => (site = await standIn(name)));

      async function answeredWith(answer) {
        site.answer = answer;
        const result = await site.send();
        expect(site.taken.map(({ method, path }) => [method, path])).to.deep.equal([
          ["POST", provider.path],
        ]);
        return result;
      }

      it("is SENT with the provider's receipt", async () => {
        expect(await answeredWith(provider.success)).to.deep.equal({
          state: "SENT",
          receipt: provider.receipt,
        });
      });

      it("fails for good when it is refused", async () => {
        const result = await answeredWith(provider.refusal);
        expect(result).to.have.keys("state", "error").and.include({ state: "FAILED" });
        expect(result.error).not.to.include("Traceback");
      });

      it("may be tried again when it is throttled", async () => {
        const result = await answeredWith(provider.throttle);
        expect(result).to.include({ state: "FAILED", retryable: true });
        if (provider.waitMs) expect(result.retryAfterMs).to.equal(provider.waitMs);
      });

      it("is UNKNOWN when the answer proves nothing", async () => {
        expect(await answeredWith(provider.vague)).to.include({ state: "UNKNOWN" });
      });

      it("is UNKNOWN, and asks only once, on a hang-up after the request", async () => {
        expect(await answeredWith(HANG_UP)).to.include({ state: "UNKNOWN" });
      });

      it("may be tried again on a hang-up before the request", async () => {
        await site.receiver.close();
        expect(await site.send()).to.include({ state: "FAILED", retryable: true });
      });

      if (provider.grant) {
        it("keeps its token, and renews it once when it is stale", async () => {
          await site.send();
          await site.send({}, site.worker());
          expect(site.tokens).to.equal(1);
          site.validToken = "another";
          expect(await site.send()).to.include({ state: "SENT" });
          expect([site.tokens, site.taken.length]).to.deep.equal([2, 3]);
        });

        it("may be tried again when the token's endpoint hangs up", async () => {
          site.receiver.answer = () => HANG_UP;
          expect(await site.send()).to.include({ state: "FAILED", retryable: true });
          expect(site.receiver.requests.map(({ path }) => path)).to.deep.equal([
            provider.tokenPath,
          ]);
        });
      }

      it("waits for a person when its credentials are refused", async () => {
        site.answer = provider.stale;
        expect(await site.send()).to.include({
          state: "FAILED",
          retryable: true,
          needsPerson: true,
        });
      });

      it("is sent again when a 503 says when, and after no other 5xx", async () => {
        const after = (status, when) => {
          site.answer = { status, headers: { "retry-after": when } };
          return site.send();
        };
        expect(await after(503, "7")).to.include({ retryable: true, retryAfterMs: 7000 });
        expect(await after(503, new Date(0).toUTCString())).to.include({ retryAfterMs: 0 });
        expect(await after(503, "soon 1")).to.include({ state: "UNKNOWN" });
        expect(await after(502, "7")).to.include({ state: "UNKNOWN" });
        for (const { headers } of site.receiver.requests) {
          expect(headers["user-agent"]).to.equal("Waybill");
        }
      });
    });
  }

  describe("secrets", () => {
    it("are struck from errors and receipts that quote them", async () => {
      const telegram = await standIn("telegram");
      telegram.answer = { status: 404, json: { description: `No ${PROVIDERS.telegram.path}` } };
      expect((await telegram.send()).error).to.equal("HTTP 404: No /bot[secret]/sendMessage");
      const http = await standIn("http");
      http.answer = { json: { id: encodeURIComponent(SECRETS.key) } };
      expect((await http.send()).receipt).to.equal("[secret]");
      const wecom = await standIn("wecom");
      wecom.answer = { json: { errcode: 40003, errmsg: "for access-1" } };
      expect((await wecom.send()).error).to.equal("WeCom error 40003: for [secret]");
    });

    it("hold a command back while they are not set", async () => {
      const site = await standIn("http", { tokenSecret: "absent" });
      const result = await site.send();
      expect(result).to.include({ state: "FAILED", retryable: true });
      expect(result.error).to.include("WAYBILL_SECRET__RIG__ABSENT");
    });
  });

  describe("Zalo's refresh token", () => {
    it("is spent once, however many workers find the access token stale", async () => {
      const site = await standIn("zalo");
      const workers = [site.worker(), site.worker(), site.worker()];
      for (const round of [1, 2, 3]) {
        site.validToken = "another";
        const results = await Promise.all([...workers, ...workers].map((it) => site.send({}, it)));
        expect(results.map(({ state }) => state)).to.deep.equal(Array(6).fill("SENT"));
        const refreshes = site.receiver.requests.filter(({ form }) => form.refresh_token);
        expect(refreshes).to.have.length(round);
      }
      const { rows } = await site.database.pool.query("select * from waybill.provider_tokens");
      expect(rows).to.have.length(1);
      const parts = String(rows[0].sealed)
        .split(".")
        .map((part) => Buffer.from(part, "base64url"));
      expect([rows[0].name, rows[0].sealed, ...parts].join()).not.to.match(/refresh-|access-/);
    });

    it("is kept when it comes after the command has run out of time", async () => {
      const site = await standIn("zalo", { timeoutSeconds: 0.5 });
      const { answer } = site.receiver;
      let release;
      const held = new Promise((resolve) => (release = resolve));
      site.receiver.answer = (request) => held.then(() => answer(request));
      expect(await site.send()).to.include({ state: "FAILED", retryable: true });
      release();
      expect(await site.send({}, site.worker())).to.include({ state: "SENT" });
      expect([site.tokens, site.taken.length]).to.deep.equal([1, 1]);
    });

    it("says what to do once it is no longer good", async () => {
      const site = await standIn("zalo");
      site.tokens = 5;
      expect((await site.send()).error).to.include("authorise the app again");
    });
  });

  describe("text stays text", () => {
    const shown = (text) => text.replaceAll("\u2060", "·");

    it("in Telegram", async () => {
      const site = await standIn("telegram");
      await site.send(saying("@boss /ban *a* ops@example.com 1/2 https://example.com/a"));
      expect(site.taken[0].json).to.have.keys("chat_id", "text");
      expect(shown(site.taken[0].json.text)).to.equal(
        "@·boss /·ban *a* ops@example.com 1/2 https://example.com/a",
      );
    });

    it("in Telegram, where a link stays whole and what only looks like one is guarded", async () => {
      const site = await standIn("telegram");
      const links =
        "https://maps.example/@10.7,106.6 (example.com/#/track?to=/a) http://192.0.2.1/#/a";
      await site.send(saying(`${links} http://@boss a.b/@boss https://a.example/"@boss`));
      expect(shown(site.taken[0].json.text)).to.equal(
        `${links} http://@·boss a.b/@·boss https://a.example/"@·boss`,
      );
    });

    it("in Zalo", async () => {
      const site = await standIn("zalo", { audience: "user" });
      await site.send({ payload: { text: "[@123] hi", seal: "S1", note: null } });
      expect(site.taken[0].path).to.equal("/v3.0/oa/message/cs");
      expect(site.taken[0].json.recipient).to.deep.equal({ user_id: "depot" });
      expect(shown(site.taken[0].json.message.text)).to.equal("[·@123] hi\nseal: S1");
    });

    it("in WeCom, where a recipient is one recipient and text is never cut", async () => {
      const site = await standIn("wecom");
      await site.send(saying('<@all> <a href="x">1 < 2</a>'));
      expect(shown(site.taken[0].json.text.content)).to.equal('<·@all> <·a href="x">1 < 2<·/a>');
      for (const to of ["@all", "a|b"])
        expect((await site.send({ to })).error).to.include("one recipient");
      expect((await site.send(saying("ệ".repeat(683)))).error).to.include("2049 bytes");
      expect(site.taken).to.have.length(1);
    });

    it("in a sheet, where amounts are numbers only if that is exact", async () => {
      const site = await standIn("sheets");
      const payload = {
        text: "=1+1",
        seal: "007",
        small: "0.1",
        large: "9007199254740993",
        none: null,
      };
      await site.send({ to: "It's", payload, decimals: ["small", "large"] });
      const [{ path, query, json }] = site.taken;
      expect(path).to.include("/'It''s'!A:A:");
      expect(query).to.deep.equal({ valueInputOption: "RAW", insertDataOption: "INSERT_ROWS" });
      expect(json.values).to.deep.equal([[COMMAND.id, "=1+1", "007", 0.1, "9007199254740993", ""]]);
    });

    it("in a header", () => {
      const isSafe = (text) =>
        /^[!#-[\]-~]*$/.test(headerText(text)) && decodeURIComponent(headerText(text)) === text;
      fc.assert(fc.property(fc.string({ unit: "binary" }), isSafe), { seed: 7 });
    });
  });

  describe("requests", () => {
    it("to a URL have the payload, its key and a signature", async () => {
      const site = await standIn("http", { signingSecret: "signing" });
      site.answer = { status: 204 };
      expect(await site.send()).to.deep.equal({ state: "SENT", receipt: "HTTP 204" });
      const [{ headers, body }] = site.taken;
      expect(headers).to.include({
        "idempotency-key": '"key-1"',
        "waybill-to": "depot",
        "webhook-id": COMMAND.id,
      });
      expect(new Webhook(SECRETS.signing).verify(body, headers)).to.deep.equal(COMMAND.payload);
    });

    it("keep the spaces of a key, and escape what a header cannot hold", async () => {
      const site = await standIn("http", {});
      await site.send({ idempotencyKey: 'invoice "A" 1' });
      expect(site.taken[0].headers["idempotency-key"]).to.equal('"invoice %22A%22 1"');
    });

    it("are signed as in the published vector of Standard Webhooks", () => {
      const [id, body] = ["msg_p5jXN8AQM9LWM0D4loKWxJek", '{"test": 2432232314}'];
      expect(signature(SECRETS.signing, id, body, new Date(1614265330_000))).to.include({
        "webhook-timestamp": "1614265330",
        "webhook-signature": "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
      });
    });

    it("to WeCom's groups and robots need no message id", async () => {
      for (const [settings, to, path] of [
        [{ audience: "group" }, "depot", "/cgi-bin/appchat/send"],
        [{ robotKeySecret: "key" }, undefined, "/cgi-bin/webhook/send"],
      ]) {
        const site = await standIn("wecom", settings);
        const { receiver } = site;
        receiver.answer = () => ({
          json: { errcode: 0, access_token: "access", expires_in: 7200 },
        });
        expect(await site.send({ to })).to.deep.equal({ state: "SENT", receipt: "errcode 0" });
        expect(receiver.requests.at(-1).path).to.equal(path);
        expect(receiver.requests.at(-1).json.chatid).to.equal(to);
      }
    });

    it("to a URL have the Basic credentials that are in it", async () => {
      const site = await standIn("http", {
        url: undefined,
        tokenSecret: undefined,
        urlSecret: "url",
      });
      process.env.WAYBILL_SECRET__RIG__URL = site.receiver.url.replace(
        "//",
        "//ann:p%40ss%20100%@",
      );
      await site.send().finally(() => delete process.env.WAYBILL_SECRET__RIG__URL);
      expect(site.receiver.requests[0].headers.authorization).to.equal(
        `Basic ${btoa("ann:p@ss 100%")}`,
      );
    });

    it("to a topic in Telegram name it", async () => {
      const site = await standIn("telegram");
      await site.send({ to: "-100/42" });
      expect(site.taken[0].json).to.include({ chat_id: "-100", message_thread_id: 42 });
    });

    it("to Odoo have an invoice's lines, and times as it reads them", async () => {
      const line = { name: { $text: "Freight" }, quantity: 1, price_unit: "amount", note: "none" };
      const site = await standIn("odoo", {
        fields: { invoice_line_ids: [line], line_ids: "lines", x_sailed: "at" },
        values: { move_type: "out_invoice" },
      });
      const at = "2030-01-31T08:00:00.123Z";
      await site.send({ payload: { amount: "150000", none: null, at, lines: [{ at }] } });
      expect(site.taken[0].json.vals_list).to.deep.equal([
        {
          move_type: "out_invoice",
          invoice_line_ids: [[0, 0, { name: "Freight", quantity: 1, price_unit: 150000 }]],
          line_ids: [[0, 0, { at: "2030-01-31 08:00:00" }]],
          x_sailed: "2030-01-31 08:00:00",
          ref: COMMAND.id,
        },
      ]);
    });

    it("that Odoo itself rolls back have failed, unlike those that a proxy answers", async () => {
      const site = await standIn("odoo");
      for (const [answer, expected] of [
        [odoo(500, "builtins.ValueError"), { state: "FAILED" }],
        [odoo(500, "psycopg2.errors.SerializationFailure"), { state: "FAILED", retryable: true }],
        [{ status: 500, json: { name: "proxy", message: "No" } }, { state: "UNKNOWN" }],
      ]) {
        site.answer = answer;
        const { error: _error, retryAfterMs: _wait, ...result } = await site.send();
        expect(result).to.deep.equal(expected);
      }
    });

    it("to Stripe are in the currency's minor unit", async () => {
      const site = await standIn("stripe");
      await site.send({
        payload: { amount: "19.99", currency: "USD", invoice: "I1" },
        to: undefined,
      });
      expect(site.taken[0].headers["idempotency-key"]).to.equal("key-1");
      expect(site.taken[0].form).to.deep.equal({
        amount: "1999",
        currency: "usd",
        "metadata[invoice]": "I1",
        "metadata[command_id]": "key-1",
      });
      expect(inMinorUnits("150000", "vnd")).to.equal("150000");
      expect(inMinorUnits("5.12", "KWD")).to.equal("5120");
      expect(inMinorUnits("5", "ISK")).to.equal("500");
      expect(inMinorUnits("90071992547409.93", "EUR")).to.equal("9007199254740993");
      for (const wrong of [
        "0.5 VND",
        "1.005 USD",
        "1.5 ISK",
        "0 USD",
        "-1 USD",
        "1e3 USD",
        "1 XYZ",
        "1 UGX",
      ]) {
        const [amount, currency] = wrong.split(" ");
        expect(await site.send({ payload: { amount, currency } }), wrong).to.include({
          state: "FAILED",
          retryable: false,
        });
      }
      expect(site.taken).to.have.length(1);
    });
  });

  describe("asking the provider", () => {
    const reference = `Hello\nref ${COMMAND.id.slice(0, 10)}`;
    const asked = {
      odoo: [{ json: [] }, { json: [{ id: 42 }] }, "42", COMMAND.id],
      stripe: [
        { json: { data: [] } },
        { json: { data: [{ id: "pi_1" }] } },
        "pi_1",
        "metadata['command_id']:'key-1'",
      ],
      sheets: [
        { json: { range: "depot!A1:A9", values: [["id"]] } },
        { json: { range: "depot!A1:A9", values: [["id"], [], [COMMAND.id]] } },
        "depot!A3",
        "'depot'!A:A",
      ],
      zalo: [
        { json: { error: 0, data: [{ message_id: "1", src: 1, message: reference }] } },
        { json: { error: 0, data: [{ message_id: "2", src: 0, message: reference }] } },
        "2",
        '"group_id":"depot"',
      ],
    };
    for (const [name, [absent, present, receipt, sought]] of Object.entries(asked)) {
      it(`finds a command in ${name}, and only if it is there`, async () => {
        const site = await standIn(name, name === "zalo" ? { reference: true } : {});
        site.answer = absent;
        expect(await site.lookUp()).to.equal(undefined);
        site.answer = present;
        expect(await site.lookUp()).to.equal(receipt);
        expect(JSON.stringify(site.taken[1])).to.include(sought);
      });
    }
  });
});
