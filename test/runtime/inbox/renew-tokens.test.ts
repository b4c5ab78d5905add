import { expect } from "chai";
import { until } from "../../support/until.js";
import { useInbox } from "./rig.js";

describe("a quiet Zalo channel", () => {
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
});
