import { expect } from "chai";
import { diagnose } from "../../rules/source.js";

const found = (source) => diagnose(source).map(({ code, message }) => `${code}: ${message}`);
const table = (type, policy, rows) =>
  found(`decision D(x: ${type}) -> Decimal ${policy} { ${rows} }`);

describe("proofs of decision tables", () => {
  it("knows that no Int, but some Decimal, lies between 1 and 2", () => {
    const rows = "when <= 1 then 0  when >= 2 then 1";
    expect(table("Int", "unique", rows)).to.deep.equal([]);
    expect(table("Decimal", "unique", rows)).to.deep.equal([
      "decision-gap: no row of D matches (x: 1.5)",
    ]);
  });

  it("knows that no Decimal lies between two neighbours of 34 digits", () => {
    const rows = (last) => `when <= 1 then 0  when >= 1.${"0".repeat(32)}${last} then 1`;
    expect(table("Decimal", "unique", rows(1))).to.deep.equal([]);
    expect(table("Decimal", "unique", rows(2))).to.have.length(1);
  });

  it("counts null as an input that lies in no range", () => {
    expect(table("Int?", "first", "when < 0, >= 0 then 0")).to.deep.equal([
      "decision-gap: no row of D matches (x: null)",
    ]);
    expect(table("Int?", "unique", "when < 0 then 0  when not < 0 then 1")).to.deep.equal([]);
  });

  it("makes up a text that no row names", () => {
    expect(table("Code", "unique", 'when "sgn", "HAN" then 0')).to.deep.equal([
      'decision-gap: no row of D matches (x: "OTHER")',
    ]);
  });

  it("shows where unique rows overlap", () => {
    expect(table("Duration", "unique", "when <= 1d then 0  when >= 24h then 1")).to.deep.equal([
      "decision-overlap: rows 1 and 2 of D both match (x: P1D)",
    ]);
  });

  it("finds a row that only several earlier rows hide together", () => {
    expect(
      table("Int", "first", "when < 5 then 0  when >= 5 then 1  when [4..5] then 2"),
    ).to.deep.equal([
      "decision-unreachable: row 3 of D can never fire, since earlier rows take all its inputs: (x: 4) goes to row 1",
    ]);
  });

  it("refuses an empty range under `first`, and elsewhere warns of it", () => {
    const severities = (policy) =>
      diagnose(`decision D(x: Int) -> Int ${policy} { when (1..2) then 0  otherwise 1 }`).map(
        ({ severity }) => severity,
      );
    expect(severities("first")).to.deep.equal(["ERROR"]);
    expect(severities("collect")).to.deep.equal(["WARNING"]);
  });

  it("caps the findings of one kind", () => {
    expect(table("Int", "unique", "when * then 0\n".repeat(50))).to.have.length(10);
  });

  describe("overlapping `any` rows whose results use the parameters", () => {
    it("agree if they are written alike", () => {
      expect(table("Decimal", "any", "when * then x * 2  when > 0 then x * 2")).to.deep.equal([]);
    });

    it("agree if they are equal at each input that they share", () => {
      expect(table("Decimal", "any", "when <= 0 then 0  when >= 0 then x")).to.deep.equal([]);
    });

    it("conflict if one input tells them apart", () => {
      expect(table("Int", "any", "when <= 2 then x * x  when >= 0 then x")).to.deep.equal([
        "decision-conflict: rows 1 and 2 of D both match (x: 2), but give 4 and 2",
      ]);
    });

    it("are not taken on trust after a sample", () => {
      const [finding] = table("Int", "any", "when * then 0  when >= 0 then floor(x / 1_000_000)");
      expect(finding).to.include("cannot be shown to be equal");
    });

    it("are not taken on trust if they depend on the time", () => {
      const [finding] = table("Instant", "any", "when * then 0  when * then (now - now) / 1h");
      expect(finding).to.include("cannot be shown to be equal");
    });
  });
});
