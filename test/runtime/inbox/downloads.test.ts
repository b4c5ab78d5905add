import { expect } from "chai";
import { EvidenceStore } from "../../../src/store/evidence.js";
import { DEFAULT_LIMITS } from "../../../src/values/limits.js";
import { HANG_UP } from "../../support/receiver.js";
import { until } from "../../support/until.js";
import { SIGN, WEBHOOK_SECRETS, wecomXml } from "../../support/webhooks.js";
import { gate, TENANT } from "../installation.js";
import { photo, useInbox } from "./rig.js";

describe("a post's photos", () => {
  const rig = useInbox();
  const { site } = rig;
  const fileOf = (id) => new EvidenceStore(site.database.pool, DEFAULT_LIMITS).read(TENANT, id);
  const contents = async ({ photos }) => (await Promise.all(photos.map(fileOf))).map(String);
  const paths = () => rig.provider.requests.map(({ path }) => path);

  /** The provider answers for `/slow…` only once the gate that this gives is open. */
  function slowly() {
    const released = gate();
    rig.provider.answer = async ({ path }) => {
      if (path.startsWith("/slow")) await released;
      return photo(path);
    };
    return released;
  }

  it("are fetched by a worker after the acknowledgement, each until it has come", async () => {
    const failures = [{ status: 503 }, HANG_UP];
    rig.provider.answer = ({ path }) => (path === "/b" && failures.shift()) || photo(path);
    await rig.post("CHAT", { photos: ["/a", "/b"] });
    expect(paths()).to.deep.equal([]);
    await rig.worker();
    const [heard] = await rig.messages(1);
    expect(await contents(heard)).to.deep.equal(["/a", "/b"]);
    expect(await fileOf(heard.photos[0])).to.include({
      mediaType: "image/jpeg",
      origin: "channel CHAT",
    });
    expect(paths()).to.deep.equal(["/a", "/b", "/b", "/b"]);
    expect(await rig.alerts()).to.deep.equal([]);
  });

  it("keep their thread waiting in order, and no other, however many are slow", async () => {
    const released = slowly();
    rig.api = await rig.worker();
    const texts = ["0", "1", "2", "3", "4", "5"];
    for (const text of texts)
      await rig.post("CHAT", { text, sender: text, photos: [`/slow${text}`] });
    await rig.post("CHAT", { text: "last" });
    await rig.post("CHAT", { text: "elsewhere", thread: "other", photos: ["/a"] });
    expect((await rig.messages(1)).map(({ text }) => text)).to.deep.equal(["elsewhere"]);
    expect(paths()).to.have.members(["/slow0", "/slow1", "/slow2", "/slow3", "/a"]);
    released.open();
    expect((await rig.messages(8)).map(({ text }) => text)).to.deep.equal([
      "elsewhere",
      ...texts,
      "last",
    ]);
  });

  it("stay one album when one of them takes longer than its window", async () => {
    const released = slowly();
    rig.api = await rig.worker();
    await Promise.all([["/a"], ["/slow"], ["/c"]].map((photos) => rig.post("ALBUMS", { photos })));
    await until(
      async () =>
        (await site.sql("select from waybill.frames where body::text like '%\"submission\"%'"))
          .length,
    );
    await rig.post("ALBUMS", { photos: ["/next"] });
    released.open();
    const albums = await Promise.all((await rig.messages(2)).map(contents));
    expect(albums.map((album) => album.toSorted())).to.deep.equal([
      ["/a", "/c", "/slow"],
      ["/next"],
    ]);
  });

  for (const [how, end] of Object.entries({
    "is killed": (node) => node.kill(),
    stops: (node) => node.engine.stop(),
  })) {
    it(`go to another worker when theirs ${how}`, async () => {
      void slowly();
      await rig.post("CHAT", { photos: ["/slow"] });
      const first = await rig.worker({ silenceMs: how === "stops" ? 60_000 : 300 });
      await until(() => paths().length > 0);
      await end(first);
      rig.provider.answer = ({ path }) => photo(path);
      await rig.worker();
      expect(await contents((await rig.messages(1))[0])).to.deep.equal(["/slow"]);
    });
  }

  it("that can never be fetched raise an alert each, and the post goes on with the rest", async () => {
    const unlisted = await rig.listen();
    const answers = {
      "/away": { status: 302, headers: { location: unlisted.url } },
      "/large": photo("x".repeat(101)),
      "/gone": { status: 404 },
      "/page": { headers: { "content-type": "text/html" }, text: "Expired" },
      "/down": { status: 500 },
    };
    rig.provider.answer = ({ path }) => answers[path] ?? photo(path);
    rig.api = await rig.worker({ limits: { evidenceBytes: 100, photoSeconds: 1 } });
    await rig.post("CHAT", { photos: [unlisted.url, ...Object.keys(answers), "/good"] });
    expect(await contents((await rig.messages(1))[0])).to.deep.equal(["/good"]);
    const alerts = await rig.alerts();
    const causes = [
      "EGRESS_ALLOW",
      "EGRESS_ALLOW",
      "EVIDENCE_BYTES",
      "HTTP 404",
      "not a photo",
      "PHOTO_SECONDS",
    ];
    expect(alerts).to.have.length(causes.length);
    for (const [index, cause] of causes.entries()) expect(alerts[index]).to.contain(cause);
    expect(unlisted.requests).to.deep.equal([]);
  });

  it("come from Telegram by their file's path, and its token is in no alert", async () => {
    const bot = `bot${WEBHOOK_SECRETS.bot}`;
    rig.provider.answer = ({ path, json }) => {
      if (path === `/file/${bot}/photos/1.jpg`) return { text: "door" };
      if (json.file_id === "good")
        return { json: { ok: true, result: { file_path: "photos/1.jpg" } } };
      return { status: 400, json: { ok: false, description: `No file at ${path}` } };
    };
    await rig.bind("CHAT", "telegram");
    rig.api = await rig.worker({ limits: { photoSeconds: 0.2 } });
    for (const [update_id, file_id] of ["good", "bad"].entries()) {
      const message = { chat: { id: update_id }, photo: [{ file_id, width: 1 }] };
      await rig.receive("CHAT", SIGN.telegram({ update_id, message }));
    }
    const [id] = (await rig.messages(2)).flatMap(({ photos }) => photos);
    const file = await fileOf(id);
    expect([String(file), file.mediaType]).to.deep.equal(["door", "image/jpeg"]);
    expect((await rig.alerts())[0]).to.contain("HTTP 400: No file at /bot[secret]/getFile");
  });

  it("come from WeCom by their media id, with a new token if it is stale", async () => {
    let tokens = 0;
    rig.provider.answer = ({ path, query }) => {
      if (path === "/cgi-bin/gettoken")
        return { json: { access_token: `t${++tokens}`, expires_in: 7200 } };
      if (query.access_token === "t2") return photo(`${path} ${query.media_id}`);
      return {
        headers: { "content-type": "application/json" },
        json: { errcode: 42001, errmsg: "expired" },
      };
    };
    await rig.bind("CHAT", "wecom", { corpSecret: "bot", agentId: 1 });
    rig.api = await rig.worker();
    const image = { MsgType: "image", PicUrl: `${rig.provider.url}/small`, MediaId: "m1" };
    await rig.receive("CHAT", SIGN.wecom(wecomXml({ FromUserName: "ann", MsgId: "1", ...image })));
    expect(await contents((await rig.messages(1))[0])).to.deep.equal(["/cgi-bin/media/get m1"]);
  });
});
