import { createServer } from "node:http";
import { expect } from "chai";
import Provider from "oidc-provider";
import { useApi } from "../api/support/api.js";
import { listenOnLoopback } from "../support/loopback.js";
import { until } from "../support/until.js";
import { launchChromium } from "./support/chromium.js";
import { sees, visit } from "./support/stage.js";

describe("signing in through a provider", () => {
  const jwt = { jwksUrl: "", issuer: "", audience: "waybill", clientId: "console", tenant: "acme" };
  const server = createServer();
  // As at some providers, tokens come from another origin than the issuer's.
  const tokenServer = createServer();
  let browser, page, audience, seconds, renewals, isDisabled, tokenOrigin;
  before(async () => {
    jwt.issuer = `http://127.0.0.1:${await listenOnLoopback(server)}`;
    tokenOrigin = `http://127.0.0.1:${await listenOnLoopback(tokenServer)}`;
    jwt.jwksUrl = `${jwt.issuer}/jwks`;
  });
  const api = useApi({ jwt });

  before(async () => {
    const home = [`${api.url}/`];
    const provider = new Provider(jwt.issuer, {
      clients: [
        {
          client_id: "console",
          token_endpoint_auth_method: "none",
          grant_types: ["authorization_code", "refresh_token"],
          redirect_uris: home,
          post_logout_redirect_uris: home,
        },
      ],
      clientBasedCORS: () => true,
      issueRefreshToken: () => true,
      extraTokenClaims: () => ({ grants: ["admin"] }),
      findAccount: (_context, sub) =>
        isDisabled ? undefined : { accountId: sub, claims: () => ({ sub }) },
      features: {
        devInteractions: { enabled: false },
        revocation: { enabled: true },
        rpInitiatedLogout: {
          logoutSource(context, form) {
            context.body = `${form}<button form="op.logoutForm" name="logout" value="yes">Leave</button>`;
          },
        },
        resourceIndicators: {
          defaultResource: () => "urn:waybill",
          useGrantedResource: () => true,
          getResourceServerInfo: () => ({
            scope: "",
            audience,
            accessTokenFormat: "jwt",
            accessTokenTTL: seconds,
          }),
        },
      },
    });
    provider.on("grant.success", ({ oidc }) => oidc.params.refresh_token && renewals++);
    provider.use(async (context, next) => {
      await next();
      if (context.oidc?.route === "discovery") context.body.token_endpoint = `${tokenOrigin}/token`;
    });
    const answer = provider.callback();
    tokenServer.on("request", answer);
    async function serve(request, response) {
      if (!request.url.startsWith("/interaction")) return answer(request, response);
      const grant = new provider.Grant({ accountId: "sam", clientId: "console" });
      grant.addOIDCScope("openid profile offline_access");
      const result = { login: { accountId: "sam" }, consent: { grantId: await grant.save() } };
      return provider.interactionFinished(request, response, result);
    }
    server.on("request", (request, response) => void serve(request, response));
    browser = await launchChromium();
  });
  beforeEach(async () => {
    [audience, seconds, renewals, isDisabled] = ["waybill", 600, 0, false];
    page = await (await browser.newContext({ locale: "en-GB" })).newPage();
    page.setDefaultTimeout(10_000);
    await page.goto(`${api.url}/#/cases`);
  });
  afterEach(() => page.context().close());
  after(async () => {
    await browser?.close();
    server.close();
    tokenServer.close();
  });

  const button = (name, on = page) => on.getByRole("button", { name });
  const signIn = () => button("company account").click();
  async function expectRefusal(why) {
    await page.getByText(why).waitFor();
    expect(await page.evaluate("Object.keys(localStorage)")).to.deep.equal([]);
  }

  it("stays live past its first token, and signs out of every tab", async () => {
    const { admin } = await api.tenant(undefined, "acme");
    seconds = 3;
    const opened = page.waitForEvent("websocket");
    await signIn();
    await button("Sign out").waitFor();
    expect(page.url()).to.equal(`${api.url}/#/cases`);
    seconds = 600;
    await page.evaluate(`new MutationObserver(() => {
      window.wasLost ||= document.querySelector(".disconnected") !== null;
    }).observe(document.body, { childList: true, subtree: true })`);
    const first = await opened;
    await until(() => renewals > 0 && first.isClosed());
    await admin.publish("Opened", { no: "LATE1", customer: "acme" });
    await sees(page, "LATE1");
    expect(await page.evaluate("window.wasLost")).to.equal(false);
    const other = await page.context().newPage();
    await other.goto(api.url);
    await button("Sign out", other).waitFor();
    await button("Sign out").click();
    await button("Leave").click();
    await button("company account", other).waitFor();
    await expectRefusal("company account");
  });

  it("ends when a renewal is refused, and has the draft after the next sign-in", async () => {
    seconds = 3;
    await visit(page, "keys");
    await signIn();
    await button("Make a key").waitFor();
    isDisabled = true;
    await button("Make a key").click();
    await page.getByLabel("Name in the audit").fill("half typed");
    await sees(page, "Your session has ended");
    [seconds, isDisabled] = [600, false];
    await signIn();
    await button("Make a key").click();
    expect(await page.getByLabel("Name in the audit").inputValue()).to.equal("half typed");
  });

  it("gives no session for a wrong audience, state or issuer, or a used code", async () => {
    audience = "other";
    const sent = page.waitForRequest(/\?code=/);
    const redeemed = page.waitForRequest(/\/token$/);
    await signIn();
    await expectRefusal('unexpected "aud"');
    const back = new URL((await sent).url());
    const verifier = new URLSearchParams((await redeemed).postData()).get("code_verifier");
    await page.goto(back.href);
    await expectRefusal("wrong state");

    const attempt = JSON.stringify({ state: back.searchParams.get("state"), verifier, view: "" });
    for (const [issuer, why] of [
      [`${jwt.issuer}/other`, 'unexpected "iss"'],
      [jwt.issuer, "grant request is invalid"],
    ]) {
      await page.evaluate(`sessionStorage.setItem("waybill.sign-in", '${attempt}')`);
      back.searchParams.set("iss", issuer);
      await page.goto(back.href);
      await expectRefusal(why);
    }
  });
});
