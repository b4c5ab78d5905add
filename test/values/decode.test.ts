import { inspect } from "node:util";
import { expect } from "chai";
import fc from "fast-check";
import { createConform } from "../../src/values/conform.js";
import { createDecode } from "../../src/values/decode.js";
import { createEvidenceIn } from "../../src/values/evidence-in.js";
import { jsonSchema } from "../../src/values/json-schema.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { Refusal } from "../../src/values/refusal.js";

const list = (item) => ({ kind: "list", item });
const optional = (inner) => ({ kind: "optional", inner });
const record = (name) => ({ kind: "record", name });
const holes = (length) => Object.assign([], { length });
const RECORDS = {
  Leg: [
    { name: "legId", type: { kind: "Code" } },
    { name: "mode", type: { kind: "enum", name: "Mode" }, default: "SEA" },
    { name: "note", type: optional({ kind: "Text" }), default: "none" },
    { name: "photo", type: optional({ kind: "Evidence" }) },
  ],
  Route: [{ name: "inbound", type: list(record("Leg")) }],
  Chain: [{ name: "next", type: optional(record("Chain")) }],
  Awkward: ["constructor", "__proto__"].map((name) => ({ name, type: optional({ kind: "Int" }) })),
};
const declarations = { fields: (name) => RECORDS[name], members: () => ["SEA", "ROAD"] };
const decode = createDecode(declarations, DEFAULT_LIMITS);

function refusalOf(type, input) {
  try {
    decode(type, input);
  } catch (error) {
    expect(error).to.be.instanceOf(Refusal);
    return error;
  }
  return expect.fail(`accepted ${inspect(input)}`);
}

const SCALARS = {
  Text: { takes: [[" Hải Phòng 🚢"], [""]], refuses: [1, null, "a\0", "\ud83d", "\udea2x"] },
  Code: {
    takes: [
      [" bk\u00a012\t3 ", "BK123"],
      [4711, "4711"],
    ],
    refuses: [1.5, 2 ** 53, true, "\0"],
  },
  Int: { takes: [[7], [-0, 0], [2 ** 53 - 1]], refuses: ["7", 1.5, 2 ** 53, NaN, Infinity, 7n] },
  Decimal: {
    takes: [
      ["12.500", "12.5"],
      ["-0.0", "0"],
      ["+007", "7"],
      [0.1, "0.1"],
      [1e-7, "0.0000001"],
      [1234567890123456, "1234567890123456"],
      [123456789.012345, "123456789.012345"],
      ["9".repeat(34)],
    ],
    refuses: ["9".repeat(35), 0.1 + 0.2, 1e21, "1e999999999", "1,5", "", ".", NaN],
  },
  Bool: { takes: [[false]], refuses: ["true", 0] },
  Date: {
    takes: [["2028-02-29"], ["2000-02-29"]],
    refuses: ["2030-02-29", "2100-02-29", "2030-13-01", "0000-01-01", "1/2/2030", new Date(0)],
  },
  Instant: {
    takes: [
      ["2030-01-01T07:00+07:00", "2030-01-01T00:00:00Z"],
      ["2030-01-01T00:00:00.5-0130", "2030-01-01T01:30:00.500Z"],
      ["2030-01-01 00:00:00.123999z", "2030-01-01T00:00:00.123Z"],
      [new Date(0), "1970-01-01T00:00:00Z"],
    ],
    refuses: [
      "2030-01-01T00:00:00",
      "2030-01-01",
      "2030-02-30T00:00:00Z",
      "2030-01-01T25:00:00Z",
      "9999-12-31T23:00:00-07:00",
      0,
      new Date(NaN),
    ],
  },
  Duration: {
    takes: [
      ["PT26H", "P1DT2H"],
      ["P1W", "P7D"],
      ["-PT0.500S", "-PT0.5S"],
      ["-P0D", "PT0S"],
      ["PT1.5H", "PT1H30M"],
    ],
    refuses: ["P1M", "P1Y", "P", "PT", "P1DT", "2h", 5, `P${"9".repeat(400)}D`],
  },
  Evidence: { takes: [["ev_1"]], refuses: ["", { id: "ev_1" }] },
};

describe("decoding", () => {
  for (const [kind, { takes, refuses }] of Object.entries(SCALARS)) {
    it(`makes ${kind} canonical, and refuses what is not one`, () => {
      for (const [input, value = input] of takes) {
        expect(decode({ kind }, input), inspect(input)).to.deep.equal(value);
      }
      for (const input of refuses)
        expect(refusalOf({ kind }, input).code).to.equal("BAD_USER_INPUT");
    });
  }

  it("fills in what is missing or undefined, and keeps a null that was given", () => {
    const filled = { legId: "A", mode: "SEA", note: "none", photo: null };
    const input = { legId: "a", mode: undefined, stray: undefined };
    expect(decode(record("Leg"), input)).to.deep.equal(filled);
    expect(decode(record("Leg"), { legId: "a", note: null }).note).to.equal(null);
  });

  it("names the path, what was expected and what was found", () => {
    const faultOf = (leg) => refusalOf(record("Route"), { inbound: [{ legId: 1 }, leg] });
    expect(faultOf({}).path).to.deep.equal(["inbound", 1, "legId"]);
    expect(
      [{}, { legID: 1 }, { legId: 1, mode: "road" }, []].map((leg) => faultOf(leg).message),
    ).to.deep.equal([
      "inbound[1].legId: a value of type Code is required",
      "inbound[1].legID: Leg has no such field; did you mean `legId`?",
      'inbound[1].mode: expected Mode (SEA, ROAD), found "road"; did you mean `ROAD`?',
      "inbound[1]: expected an object, Leg, found a list",
    ]);
  });

  it("does not echo long or unstorable input", () => {
    const long = "\0".repeat(500_000);
    for (const input of [{ legId: 1, mode: long }, { [long]: 1 }]) {
      expect(refusalOf(record("Leg"), input).message)
        .to.have.length.below(500)
        .and.not.include("\0");
    }
  });

  it("keeps fields that are named like JavaScript's own", () => {
    const decoded = decode(record("Awkward"), JSON.parse('{"__proto__":1}'));
    expect(JSON.stringify(decoded)).to.equal('{"constructor":null,"__proto__":1}');
    expect(refusalOf(record("Chain"), { toString: 1 }).path).to.deep.equal(["toString"]);
  });

  it("takes an instance's own fields, but nothing that JSON would lose", () => {
    class Leg {
      legId = "a";
    }
    class NotedLeg extends Leg {
      get note() {
        return "fragile";
      }
    }
    expect(decode(record("Leg"), new Leg()).legId).to.equal("A");
    expect(refusalOf(record("Leg"), new NotedLeg()).message).to.match(/^note: .*inherited/);
    for (const input of [new Map(), Promise.resolve(), new Error(), Buffer.alloc(1)]) {
      expect(refusalOf(record("Chain"), input).message).to.include("found a JavaScript");
    }
  });

  it("reads a hole in a list as a missing item", () => {
    expect(decode(list(optional({ kind: "Int" })), holes(2))).to.deep.equal([null, null]);
    expect(refusalOf(list({ kind: "Int" }), holes(2)).path).to.deep.equal([0]);
  });

  it("refuses a value whose getter throws", () => {
    const input = {
      get legId() {
        throw new Error("closed");
      },
    };
    expect(refusalOf(record("Leg"), input).message).to.equal("could not be read: closed");
  });

  it("takes a value of just the allowed size, counted in bytes", () => {
    const room = DEFAULT_LIMITS.valueBytes - '{"legId":1,"note":""}'.length;
    expect(decode(record("Leg"), { legId: 1, note: "x".repeat(room) }).note).to.have.length(room);
    const refusal = refusalOf(record("Leg"), { legId: 1, note: `é${"x".repeat(room - 1)}` });
    expect(refusal.code).to.equal("LIMIT_EXCEEDED");
    expect(refusal.message).to.include("WAYBILL_LIMIT_VALUE_BYTES");
  });

  it("stops at the limit in a vast list, or in parts that are shared", () => {
    let doubled = [];
    for (let level = 0; level < 60; level++) doubled = [doubled, doubled];
    for (const input of [holes(2 ** 32 - 1), doubled]) {
      expect(refusalOf(list({ kind: "Int" }), input).message).to.include("VALUE_BYTES");
    }
  });

  it("takes 64 levels, but not 65 or a value that contains itself", () => {
    const chain = (length) => (length === 0 ? null : { next: chain(length - 1) });
    const loop = {};
    loop.next = loop;
    expect(decode(record("Chain"), chain(64))).to.deep.equal(chain(64));
    for (const input of [chain(65), loop]) {
      expect(refusalOf(record("Chain"), input).message).to.include("WAYBILL_LIMIT_VALUE_DEPTH");
    }
  });

  it("either refuses any input or gives a value that decodes to itself", () => {
    const types = [...Object.keys(SCALARS).map((kind) => ({ kind })), record("Awkward")];
    const anything = fc.anything({
      withBigInt: true,
      withDate: true,
      withBoxedValues: true,
      maxDepth: 3,
    });
    const property = fc.property(fc.constantFrom(...types), anything, (type, input) => {
      let value;
      try {
        value = decode(type, input);
      } catch (error) {
        return error instanceof Refusal;
      }
      return (
        JSON.stringify(decode(type, JSON.parse(JSON.stringify(value)))) === JSON.stringify(value)
      );
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe("stored values", () => {
  it("gain the fields of a newer type and lose those that it lacks", () => {
    const stored = { inbound: [{ legId: "A", note: null, gone: 1 }] };
    expect(createConform(declarations)(record("Route"), stored)).to.deep.equal({
      inbound: [{ legId: "A", mode: "SEA", note: null, photo: null }],
    });
  });

  it("cite their evidence once each, and not a text that looks like it", () => {
    const inbound = ["ev_1", null, "ev_2", "ev_1"].map((photo) => ({ photo, note: "ev_3" }));
    const ids = createEvidenceIn(declarations)(record("Route"), { inbound });
    expect(ids).to.deep.equal(["ev_1", "ev_2"]);
  });
});

describe("JSON Schema", () => {
  it("requires only what must be given", () => {
    const leg = jsonSchema(record("Route"), declarations).properties.inbound.items;
    expect(leg).to.deep.include({ required: ["legId"], additionalProperties: false });
    expect(leg.properties.mode).to.deep.equal({
      type: "string",
      enum: ["SEA", "ROAD"],
      default: "SEA",
    });
  });

  it("refers to a record that contains itself", () => {
    const { $defs, ...chain } = jsonSchema(record("Chain"), declarations);
    expect(chain.properties.next.anyOf[0]).to.deep.equal({ $ref: "#/$defs/Chain" });
    expect($defs).to.deep.equal({ Chain: chain });
  });
});
