import Big from "big.js";
import { expect } from "chai";
import fc from "fast-check";
import { Temporal } from "temporal-polyfill";
import { canonicalJson } from "../../src/values/canonical-json.js";
import { compareDecimals, parseDecimal } from "../../src/values/decimal.js";
import { describeType } from "../../src/values/describe-type.js";
import { durationToMs, msToDuration } from "../../src/values/duration.js";
import { equal } from "../../src/values/equal.js";
import { instantToMs, parseInstant } from "../../src/values/instant.js";
import { concatenate, isLargerThan, sizeOf } from "../../src/values/size-of.js";
import { suggest } from "../../src/values/suggest.js";
import { cleanText, isStorable } from "../../src/values/text.js";

const seeded = { seed: 1, numRuns: 500 };

describe("canonical forms", () => {
  it("writes every duration so that it, and Temporal, read it back", () => {
    const lengths = fc.oneof(fc.maxSafeInteger(), fc.integer());
    const property = fc.property(lengths, (ms) => {
      expect(durationToMs(msToDuration(ms))).to.equal(ms);
      expect(Temporal.Duration.from(msToDuration(ms)).total("milliseconds")).to.equal(ms);
    });
    fc.assert(property, seeded);
  });

  it("reads an instant in any offset as Temporal wrote it", () => {
    const times = fc.integer({ min: -6e13, max: 2.5e14 });
    const zones = fc.constantFrom("+00:00", "+07:00", "-03:30", "+14:00");
    const property = fc.property(times, zones, (ms, timeZone) => {
      const text = Temporal.Instant.fromEpochMilliseconds(ms).toString({ timeZone });
      expect(instantToMs(parseInstant(text))).to.equal(ms);
    });
    fc.assert(property, seeded);
  });

  it("orders decimals as numbers", () => {
    const decimals = fc
      .tuple(fc.integer({ min: -1200, max: 1200 }), fc.integer({ min: -4, max: 2 }))
      .map(([digits, exponent]) => parseDecimal(new Big(`${digits}e${exponent}`).toFixed(5)));
    const property = fc.property(decimals, decimals, (left, right) => {
      expect(Math.sign(compareDecimals(left, right))).to.equal(new Big(left).cmp(right));
    });
    fc.assert(property, seeded);
  });

  it("gives equal JSON exactly to equal values", () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom(null, 1, "1"),
        fc.array(tie("value"), { maxLength: 1 }),
        fc.dictionary(fc.constantFrom("0", "constructor", "__proto__"), tie("value")),
      ),
    }));
    const property = fc.property(value, value, (left, right) => {
      expect(equal(left, right)).to.equal(canonicalJson(left) === canonicalJson(right));
      expect(equal(left, JSON.parse(canonicalJson(left)))).to.equal(true);
    });
    fc.assert(property, seeded);
    expect(canonicalJson({ b: [{ d: 1, c: null }], a: "" })).to.equal(
      '{"a":"","b":[{"c":null,"d":1}]}',
    );
  });
});

describe("texts for errors", () => {
  it("replaces what PostgreSQL cannot store, and keeps whole pairs", () => {
    expect(cleanText("a\0b\ud800🚢")).to.equal("a\ufffdb\ufffd🚢");
  });

  it("cuts long text without leaving half a pair", () => {
    const cut = cleanText("🚢".repeat(50), 10);
    expect(cut).to.have.length(10);
    expect(isStorable(cut)).to.equal(true);
  });

  it("suggests only a name that is close", () => {
    const names = ["bookingNo", "containers", "id"];
    expect(suggest("BOOKINGNO", names)).to.equal("bookingNo");
    expect(suggest("contianer", names)).to.equal("containers");
    expect(suggest("amount", names)).to.equal(undefined);
  });

  it("writes a type as the language does", () => {
    const codes = { kind: "list", item: { kind: "optional", inner: { kind: "Code" } } };
    const type = { kind: "struct", fields: [{ name: "codes", type: codes }] };
    expect(describeType(type)).to.equal("{ codes: [Code?] }");
  });
});

describe("a value's size", () => {
  it("is judged as its JSON would be, whatever must be escaped", () => {
    const escaped = fc.string({ unit: fc.constantFrom("\u0001", "語", "a"), maxLength: 200 });
    const lists = fc.array(fc.oneof(escaped, fc.maxSafeInteger(), fc.jsonValue()));
    const property = fc.property(lists, lists, (first, second) => {
      const value = { list: concatenate(first, second) };
      const bytes = Buffer.byteLength(JSON.stringify(value));
      expect(sizeOf(value.list)).to.equal(sizeOf([...first, ...second]));
      expect([isLargerThan(value, bytes - 1), isLargerThan(value, bytes)]).to.eql([true, false]);
    });
    fc.assert(property, { seed: 1 });
  });
});
