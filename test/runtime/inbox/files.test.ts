import { expect } from "chai";
import { EvidenceStore } from "../../../src/store/evidence.js";
import { DEFAULT_LIMITS } from "../../../src/values/limits.js";
import { SIGN } from "../../support/webhooks.js";
import { TENANT } from "../installation.js";
import { useInbox } from "./rig.js";

describe("a post's files", () => {
  const rig = useInbox();
  const UNTYPED = { headers: { "content-type": "application/octet-stream" }, text: "%PDF" };

  async function routedFiles() {
    await rig.worker({ limits: { photoSeconds: 0.1 } });
    await rig.messages(1);
    const [{ payload }] = await rig.site.sql(
      "select payload from waybill.dispatches where message is null",
    );
    const store = new EvidenceStore(rig.site.database.pool, DEFAULT_LIMITS);
    const files = await Promise.all(payload.files.map((id) => store.read(TENANT, id)));
    return files.map((file, index) => [payload.fileNames[index], file.mediaType, String(file)]);
  }

  it("include a document on Telegram", async () => {
    const found = { json: { result: { file_path: "documents/1" } } };
    rig.provider.answer = ({ path }) => (path.endsWith("/getFile") ? found : UNTYPED);
    await rig.bind("CHAT", "telegram");
    const document = { file_id: "f", file_name: "si.pdf", mime_type: "application/pdf" };
    await rig.receive(
      "CHAT",
      SIGN.telegram({ update_id: 1, message: { chat: { id: 1 }, document } }),
    );
    expect(await routedFiles()).to.deep.equal([["si.pdf", "application/pdf", "%PDF"]]);
  });

  it("include Zalo's, with an alert for one whose link leads to a web page", async () => {
    const page = { headers: { "content-type": "text/html" }, text: "Expired" };
    rig.provider.answer = ({ path }) => (path === "/old.pdf" ? page : UNTYPED);
    await rig.bind("CHAT", "zalo");
    const attachments = ["old.pdf", "si.pdf"].map((name) => ({
      type: "file",
      payload: { name, url: `${rig.provider.url}/${name}` },
    }));
    const event = {
      event_name: "user_send_file",
      timestamp: String(Date.now()),
      sender: { id: "ann" },
      recipient: { id: "oa" },
      message: { msg_id: "1", attachments },
    };
    await rig.receive("CHAT", SIGN.zalo(event));
    expect(await routedFiles()).to.deep.equal([["si.pdf", "application/pdf", "%PDF"]]);
    expect((await rig.alerts())[0]).to.include(
      'A file that ann posted to CHAT could not be fetched: "old.pdf": the answer is text/html',
    );
  });
});
