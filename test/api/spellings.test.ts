import { expect } from "chai";
import { until } from "../support/until.js";
import { PUBLISH, useApi } from "./support/api.js";

const nfd = (text) => text.normalize("NFD");
/** The same JSON, with every name and text in decomposed letters. */
const decomposed = (value) => JSON.parse(nfd(JSON.stringify(value)));

const PACK = `
  enum Loại { KHÔ, LẠNH }
  case CHUYẾN key cảng { cảng: Text, hãng: Text?, loại: Loại?, giá: Int?, chì: Code? }
  message Đặt for CHUYẾN { cảng: Text, hãng: Text, loại: Loại = KHÔ, ảnh: Evidence? }
  message Chì for CHUYẾN { cảng: Text, số: Code, thêm: Code?, kho: Code = "K1", cũ: [Code] = [] }
  message Nhắn for CHUYẾN { cảng: Text }
  channel TÀU(text: Text) {}
  role BÀN { owner "lead" writes * }
  role HÃNG { scope CHUYẾN.hãng }
  decision Giá(cảng: Text) -> Int first { when "Hải Phòng" then 100  otherwise 0 }
  skill Tìm(cảng: Text) -> Text { executor code }
  skill Hỏi() -> Text { executor human }
  workflow CHẠY() for CHUYẾN owner BÀN {
    outcome XONG
    task tìm = Tìm(cảng: case.cảng)
    task hỏi = Hỏi() { after 1d { fail "late" } }
    wait nhắn = Nhắn { thread "cầu" after 1d { fail "late" } }
    set case.giá = Giá(tìm) + Giá(hỏi)
    complete XONG
  }
  process CHÍNH for CHUYẾN {
    begin on Đặt as m { set case.hãng = m.hãng  set case.loại = m.loại  start CHẠY() }
  }
  router NGHE for TÀU as post owner BÀN { rule all { publish Nhắn(cảng: post.text) } }`;

describe("text in decomposed letters", () => {
  const api = useApi({ config: { handlers: { Tìm: ({ cảng }) => nfd(cảng) } } });
  let admin;
  let caller;
  const booking = { cảng: "Hải Phòng", hãng: "Việt Hà", loại: "LẠNH" };
  const CASE = nfd('{ case(type: "CHUYẾN", key: "Hải Phòng") { key facts version } }');
  const publish = (input) => admin.get(PUBLISH, decomposed({ input }));
  before(async () => {
    ({ admin, caller } = await api.tenant(nfd(PACK)));
    await publish({ message: "Đặt", id: "số-1", thread: "cầu", payload: booking });
  });

  it("is the same message, with the same id, thread, names and case", async () => {
    const again = await admin.publish("Đặt", booking, { id: "số-1", thread: "cầu" });
    expect(again.duplicate).to.equal(true);
    const { key, facts } = await admin.get(CASE);
    expect(key).to.deep.equal(["Hải Phòng"]);
    expect(facts).to.include(booking);
  });

  it("is found by a search, and by its partner", async () => {
    const partner = await caller(decomposed({ roles: ["HÃNG"], party: "Việt Hà" }));
    const search =
      "query ($type: String, $facts: JSON) { cases(type: $type, facts: $facts) { totalCount } }";
    const filter = decomposed({ type: "CHUYẾN", facts: { cảng: "Hải Phòng" } });
    expect(await partner.get(search, filter)).to.deep.equal({ totalCount: 1 });
  });

  it("finds its table's row from a handler and from a person, and its wait by thread", async () => {
    const open = nfd('{ tasks(role: "BÀN", step: "hỏi") { nodes { id } } }');
    const { id } = await until(async () => (await admin.get(open)).nodes[0]);
    await admin.get(nfd(`mutation { finishTask(id: "${id}", result: "Hải Phòng") { id } }`));
    await publish({ message: "Nhắn", thread: "cầu", payload: { cảng: "Hải Phòng" } });
    expect((await admin.get(CASE)).facts.giá).to.equal(200);
  });

  it("is composed in a correction", async () => {
    const { version } = await admin.get(CASE);
    const correct = `mutation ($facts: JSON!) { correctFacts(type: "CHUYẾN", key: "Hải Phòng",
      facts: $facts, expectedVersion: ${version}, reason: "sold") { facts } }`;
    const given = { cảng: "Hải Phòng", hãng: "Đông Á", chì: " " };
    const { facts } = await admin.get(nfd(correct), decomposed({ facts: given }));
    expect(facts).to.include({ hãng: "Đông Á", chì: null });
  });

  it("is the same post", async () => {
    const post = `mutation { post(input: { channel: "TÀU", id: "lời", sender: "Lê", thread: "cầu",
      text: "Hải Phòng" }) { duplicate } }`;
    expect(await admin.get(nfd(post))).to.deep.equal({ duplicate: false });
    expect(await admin.get(post)).to.deep.equal({ duplicate: true });
  });

  it("has its evidence checked, however the field's name is spelt", async () => {
    const payload = { ...booking, ảnh: `ev_${"0".repeat(32)}` };
    const refusal = await admin.refusal(
      PUBLISH,
      decomposed({ input: { message: "Đặt", payload } }),
    );
    expect(refusal.message).to.include("there is no evidence");
  });

  it("may not name one field twice", async () => {
    const input = { message: "Đặt", payload: { ...booking, [nfd("hãng")]: "other" } };
    expect((await admin.refusal(PUBLISH, { input })).message).to.include("given twice");
  });

  describe("and a blank Code", () => {
    const sealed = (more) => ({
      input: { message: "Chì", payload: { cảng: "X", số: "1", ...more } },
    });

    it("is refused where a Code is required", async () => {
      for (const [more, place] of [
        [{ số: " \u200e" }, "số"],
        [{ cũ: ["A", ""] }, "cũ[1]"],
      ]) {
        const { message } = await admin.refusal(PUBLISH, sealed(more));
        expect(message).to.include(`${place as string}: expected a Code that is not blank`);
      }
    });

    it("counts as left out where that is allowed", async () => {
      const query = PUBLISH.replace("kind", "payload");
      const { dispatch } = await admin.get(query, sealed({ thêm: "  ", kho: "" }));
      expect(dispatch.payload).to.include({ thêm: null, kho: "K1" });
    });
  });
});
