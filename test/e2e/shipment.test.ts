import { expect } from "chai";
import config from "../../dsl/shipment/waybill.config.js";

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
