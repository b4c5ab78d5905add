import { expect } from "chai";
import { camunda, decision, imported, input, literal, model, table } from "./models.js";

const INPUTS = { "Monthly Pay": "number", Zero: "number", "Full Name": "string", Loan: "tLoan" };
const ARGS = {
  monthlyPay: 10,
  zero: 0,
  fullName: "An",
  loan: { dateOfIssue: "2030-01-01", parts: [1, 2] },
};
const LOAN = `<itemDefinition name="tLoan">
  <itemComponent name="Date of issue"><typeRef>feel:date</typeRef></itemComponent>
  <itemComponent name="parts" isCollection="true"><typeRef>number</typeRef></itemComponent>
</itemDefinition>`;
const withInputs = (...decisions) =>
  imported(model(...decisions, LOAN, ...Object.entries(INPUTS).map((it) => input(...it))));
const using = (name, logic, more = []) => decision(name, logic, [...Object.keys(INPUTS), ...more]);

describe("an imported expression", () => {
  const RESULTS = {
    "12 * Monthly Pay": "120",
    '"Hello " + Full Name + "${x}\\n\\u00e9\\\\$" + "{"': "Hello An${x}\né\\${",
    "10 + 20 / (-5 - 3)": "7.5",
    "-10--5": "-5",
    "Monthly Pay - (Monthly Pay - 1) - -Monthly Pay": "11",
    "5 + 2**(5+3) + 10**-2 + Monthly Pay ** 2": "361.01",
    "10000000000 * 10000000000 + .5": "100000000000000000000.5",
    "1 + Monthly Pay / Zero": null,
    "10 + null": null,
    "if 1 / Zero > 1 then 1 else 2": "2",
    "1 / Zero > 1 and false": false,
    "1 / Zero > 1 and true": null,
    "1 / Zero > 1 or true": true,
    "not(1 / Zero > 1)": null,
    "not(Zero = 0) or Monthly Pay between 1 and 10": true,
    'Full Name in ("Bo", "An") and Zero in [0..1)': true,
    'if Full Name = null then "?" else upper case(Full Name) + "!"': "AN!",
    'Loan.Date of issue < date("2030-01-02")': true,
    "modulo(-Monthly Pay, 3) + floor(1.5) + abs(-1)": "4",
    "sum(Loan.parts) + max(Zero, 3) + mean(Loan.parts) + count(Loan.parts)": "9.5",
    "list contains(Loan.parts, 2) and (some p in Loan.parts satisfies p > Zero)": true,
    "Loan.Date of issue.year + string length(Full Name)": "2032",
    'Loan.Date of issue - duration("P2D") - date("2029-12-01")': "P29D",
    '"in " + string(Loan.Date of issue.year)': "in 2030",
    "for n in [0.125, 0.135, -0.125, -0.135, 0.1251] return decimal(n, 2)": [
      "0.12",
      "0.14",
      "-0.12",
      "-0.14",
      "0.13",
    ],
    "for n in [2.5, -2.1, 2] return round up(n, 0) * 10 + round down(n, 0)": ["32", "-32", "22"],
    "decimal(Monthly Pay / 4, 0) + decimal(7, 1)": "9",
    'ends with(Full Name, "n") and not(ends with(Full Name, "xAn"))': true,
    "Loan.parts[item > 1]": ["2"],
    "Loan.parts[1] * 10 + Loan.parts[-1]": "12",
    "Loan.parts[3]": null,
    "sum([{ kg: 5, usd: 1 }, { kg: 20, usd: 2 }, { kg: 30, usd: 4 }][kg > Monthly Pay].usd)": "6",
    "reverse(distinct values([1, 2, 1]))": ["2", "1"],
    "for p in Loan.parts return p * 2": ["2", "4"],
    "{ Net: Monthly Pay - 1, Tax Due: Net / 2 }": { net: "9", taxDue: "4.5" },
    '@"2030-01-01T00:00:00Z" + duration("P1DT1H")': "2030-01-02T01:00:00Z",
  };
  const FAULTS = {
    "2 ** Zero": "the exponent must be a whole constant",
    'time("10:00:00")': "no type for a time of day",
    'duration("P1M")': "is not a fixed number of milliseconds",
    "sqrt(Zero)": "`sqrt(Zero)` cannot be imported",
    "Loan.parts[Zero]": "needs a condition, or a constant place",
    "[{ zero: 1 }][zero > Zero]": "may be a field or another value",
    "Monthly Pai": "`Monthly Pai` is no input",
    "Full Name + 1": "no `+` for a string and a number",
    [`${"(".repeat(300)}1${")".repeat(300)}`]: "nested too deeply",
  };
  const texts = [...Object.keys(RESULTS), ...Object.keys(FAULTS)];
  let all;
  before(() => (all = withInputs(...texts.map((text, at) => using(`D${at}`, literal(text))))));

  for (const [text, result] of Object.entries(RESULTS)) {
    it(`gives FEEL's result for ${text}`, () => {
      expect(all.call(`D${texts.indexOf(text)}`, ARGS)).to.deep.equal(result);
    });
  }
  for (const [text, fault] of Object.entries(FAULTS)) {
    it(`is left out and named: ${text.slice(0, 40)}`, () => {
      const at = texts.indexOf(text);
      expect(all.said.find((it) => it.startsWith(`${at + 2} error: decision "D${at}"`))).to.contain(
        fault,
      );
      expect(all.text).to.contain(`// Not imported, decision "D${at}"`).and.not.contain(`D${at}(`);
    });
  }

  it("calls knowledge models, by name or in a box, and keeps a context's entries", () => {
    const knowledge = (name, parameters, logic) =>
      `<businessKnowledgeModel name="${name}"><encapsulatedLogic>${parameters.map((it) => `<formalParameter name="${it}"/>`).join("")}${logic}</encapsulatedLogic></businessKnowledgeModel>`;
    const entry = (name, logic) =>
      `<contextEntry>${name && `<variable name="${name}"/>`}${logic}</contextEntry>`;
    const invocation = `<invocation>${literal("Band of")}<binding><parameter name="n"/>${literal("Monthly Pay")}</binding></invocation>`;
    const context = entry("band", invocation) + entry("", literal("Share(whole: 50, part: band)"));
    const { call } = withInputs(
      knowledge("Share", ["part", "whole"], literal("part / whole")),
      knowledge("Band of", ["n"], table("UNIQUE", ["n"], ["o"], "<5|1", ">=10|2")),
      using("Rate", `<context>${context}</context>`),
    );
    expect(call("Rate", { monthlyPay: 10 })).to.equal("0.04");
    expect(call("Rate", { monthlyPay: 7 })).to.equal(null);
  });

  it("takes the types of Camunda's variables from their use", () => {
    const logic = literal('if vip and country != "VN" then order.total * 0.9 else order.total');
    const { call } = imported(camunda(decision("Price", logic)));
    expect(call("Price", { vip: true, country: "SG", order: { total: 10 } })).to.equal("9");
  });
});
