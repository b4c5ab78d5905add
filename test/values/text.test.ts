import { expect } from "chai";
import fc from "fast-check";
import { toCode } from "../../src/values/code.js";
import { createDecode } from "../../src/values/decode.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { normalText } from "../../src/values/text.js";

const awkward = fc.string({
  unit: fc.oneof(
    fc.constantFrom(
      ...Array.from("aeiJǰßΐİıᾳ´¨ｋ㎏ﬁ ㅤﾞｶ각\u0301\u0307\u0323\u0345\u200e\u00ad\u1161"),
    ),
    fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
  ),
});

describe("a Code", () => {
  for (const typed of [
    "BK1042\u200e",
    "\u202abk 1042\u202c",
    "BK\u00ad10\u206042\ufe0f",
    "ｂｋ\u3000１０４２",
    "B\u212a104²",
  ]) {
    it(`is BK1042 when it is typed as ${encodeURIComponent(typed)}`, () => {
      expect(toCode(typed)).to.equal("BK1042");
    });
  }

  it("may not outgrow the limit of a value as its forms are spelt out", () => {
    const decode = createDecode({}, { ...DEFAULT_LIMITS, valueBytes: 100 });
    expect(decode({ kind: "Code" }, "㎏")).to.equal("KG");
    expect(() => decode({ kind: "Code" }, "\ufdfa".repeat(10))).to.throw("limit of 100 bytes");
  });

  it("keeps its accents", () => {
    expect(toCode("Hải Phòng".normalize("NFD"))).to.equal("HẢIPHÒNG");
  });

  it("is the same for every spelling, is a normal Text, and stays as it is", () => {
    fc.assert(
      fc.property(awkward, (text) => {
        const code = toCode(text);
        const again = [toCode(text.normalize("NFD")), toCode(text.normalize()), toCode(code)];
        expect([...again, normalText(code)]).to.deep.equal([code, code, code, code]);
      }),
      { seed: 1, numRuns: 5000 },
    );
  });
});

describe("a Text", () => {
  it("keeps compatibility forms and joiners", () => {
    expect(normalText("10 m³：👩\u200d🔧")).to.equal("10 m³：👩\u200d🔧");
  });

  it("is left as it came if one letter has a heap of marks, which would take minutes to sort", () => {
    const heap = `a${"\u0301".repeat(250_000)}${"\u0323".repeat(250_000)}`;
    expect(normalText(heap) === heap && toCode(heap).length === heap.length).to.equal(true);
  });
});
