import { expect } from "chai";
import { until } from "../../support/until.js";
import { useInbox } from "./rig.js";

describe("a quiet channel", () => {
  const rig = useInbox();

  it("has its refresh token used whenever the access token has run out, and only then", async () => {
    const lives = [0, 90_000];
    const zalo = await rig.listen(() => ({
      json: { access_token: "a", refresh_token: `next-${lives.length}`, expires_in: lives.shift() },
    }));
    const settings = { oauthUrl: zalo.url, appSecret: "bot", refreshTokenSecret: "wecom" };
    await rig.bind("CHAT", "zalo", settings);
    const { engine } = await rig.worker({ egressAllow: [`127.0.0.1:${zalo.port}`] });
    const { renewals } = engine.inbox;
    await until(() => (renewals.within(0), zalo.requests.length === 2));
    await renewals.stop();
    await renewals.round();
    expect(zalo.requests.map(({ form }) => form.refresh_token)).to.deep.equal(["QDG6eK", "next-2"]);
  });

  const mail = { smtp: "smtp://127.0.0.1:1", from: "desk@mail.test", user: "desk", clientId: "1" };
  for (const [connector, settingsAt] of Object.entries({
    zalo: (oauthUrl) => ({ oauthUrl, appSecret: "bot" }),
    mail: (tokenUrl) => ({ ...mail, tokenUrl }),
  })) {
    it(`raises one alert while ${connector} refuses its refresh token`, async () => {
      const provider = await rig.listen(() => ({ status: 400, json: {} }));
      const settings = { ...settingsAt(provider.url), refreshTokenSecret: "wecom" };
      await rig.bind("CHAT", connector, settings);
      const { engine } = await rig.worker({ egressAllow: [`127.0.0.1:${provider.port}`] });
      const { renewals } = engine.inbox;
      await until(() => (renewals.within(0), provider.requests.length >= 3));
      await renewals.stop();
      await until(async () => (await rig.alerts()).length > 0);
      await rig.drained();
      expect(await rig.alerts()).to.deep.equal([
        "CHAT: Its token could not be renewed, and Waybill tries again each hour: no access token was granted: HTTP 400",
      ]);
    });
  }
});
