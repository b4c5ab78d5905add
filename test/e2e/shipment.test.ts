import { expect } from "chai";
import config from "../../dsl/shipment/waybill.config.js";
import { start } from "../../src/app/index.js";
import { graphql, ROOT } from "../support/cli.js";
import { freshDatabase } from "../support/postgres.js";
import { replayServer } from "../support/replay.js";
import { until } from "../support/until.js";

describe("the shipment pack on a server", () => {
  it("takes an album to a bill of lading by its caption, with no model", async () => {
    const app = await start({
      dir: `${ROOT}/dsl/shipment`,
      databaseUrl: await freshDatabase(),
      port: 0,
    });
    try {
      const headers = { authorization: `Bearer ${app.key}`, "content-type": "image/jpeg" };
      const stored = await fetch(`${app.url}/evidence`, { method: "POST", headers, body: "door" });
      const photos = [(await stored.json()).id];
      const booking = { customer: "An Phát", terms: "CREDIT", containerCount: 1 };
      const payload = { ...booking, bookingNo: "BK1", cutOff: "2999-01-01T00:00:00Z" };
      await app.publish({ message: "BookingConfirmed", payload });
      const album = { submissionId: "A1", photos, caption: "bk 1 csqu 305438 3 seal AB12" };
      await app.publish({ message: "AlbumPosted", payload: album });

      const review = await until(
        async () => (await graphql(app, "{ reviews { nodes { candidate } } }")).reviews.nodes[0],
      );
      const containers = [{ containerNo: "CSQU3054383", sealNo: "AB12" }];
      expect(review.candidate).to.deep.equal({ number: "BL-BK1", shipper: "An Phát", containers });
      expect(await replayServer(app)).to.eql({ A1: "same", BK1: "same" });
    } finally {
      await app.stop();
    }
  });
});

describe("the shipment pack's reading of a caption", () => {
  const read = (caption) => config.handlers.ReadContSeal({ caption });

  for (const caption of [
    "BK1 CSQU3054383 seal AB1234",
    "bk 1\ncsqu 305438 3, Seal no. ab1234",
    "chì: AB1234 cont CSQU-305438-3".normalize("NFD"),
  ]) {
    it(`finds both numbers in ${JSON.stringify(caption)}`, () => {
      const container = { containerNo: "CSQU3054383", sealNo: "AB1234" };
      expect(read(caption)).to.deep.equal({ container, seen: ["CSQU3054383"], confidence: "1" });
    });
  }

  it("declines without both, and doubts two seals", () => {
    expect(read("CSQU3054383, sealed")).to.equal(undefined);
    expect(read("seal 1")).to.equal(undefined);
    expect(read("CSQU3054383 seal 1 seal 2")).to.include({ confidence: "0.5" });
  });
});
